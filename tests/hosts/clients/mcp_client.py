"""The official MCP client for Python, driven by lines as `Host` in ../peer.rs describes."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters, stdio_client
from mcp.client.extension import ClientExtension, NotificationBinding
from pydantic import BaseModel

METHOD = "notifications/claude/channel"


def tell(**line):
    print(json.dumps(line), flush=True)


def plain(model):
    return model.model_dump(by_alias=True, exclude_none=True)


class Notification(BaseModel):
    content: str
    meta: dict[str, str]


class Channel(ClientExtension):
    identifier = "org.example/channel"

    def notifications(self):
        async def hear(params):
            tell(method=METHOD, params=plain(params))

        return [NotificationBinding(method=METHOD, params_type=Notification, handler=hear)]


async def main(command, *args):
    server = StdioServerParameters(command=command, args=list(args), env=dict(os.environ))
    async with Client(stdio_client(server), extensions=[Channel()]) as client:
        # This client first asks for a later revision, which Claude Code would not take for a channel.
        expected = "2025-11-25" if command.endswith("clawclaw-channel") else "2026-07-28"
        assert client.protocol_version == expected, client.protocol_version
        tools = [plain(tool) for tool in (await client.list_tools()).tools]
        tell(tools=tools, capabilities=plain(client.server_capabilities), instructions=client.instructions)
        while line := await asyncio.to_thread(sys.stdin.readline):
            result = await client.call_tool(**json.loads(line))
            tell(answer=result.content[0].text)


asyncio.run(main(*sys.argv[1:]))
