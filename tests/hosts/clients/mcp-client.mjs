// The official MCP client for Node, driven by lines as `Host` in ../peer.rs describes.
import { createInterface } from "node:readline";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const tell = (line) => process.stdout.write(JSON.stringify(line) + "\n");
const [command, ...args] = process.argv.slice(2);

const client = new Client({ name: "test", version: "1" });
client.fallbackNotificationHandler = async ({ method, params }) => tell({ method, params });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
const { tools } = await client.listTools();
tell({ tools, capabilities: client.getServerCapabilities(), instructions: client.getInstructions() });

for await (const line of createInterface({ input: process.stdin })) {
  const { content } = await client.callTool(JSON.parse(line));
  tell({ answer: content[0].text });
}
await client.close();
