"""Stands in for Hermes around its real plugin, driven by lines as `Host` in ../peer.rs describes."""

import json
import sys
import threading

import hermes_clawclaw
import jsonschema

printing = threading.Lock()


def tell(**line):
    with printing:
        print(json.dumps(line), flush=True)


class Context:
    def __init__(self):
        self.tools, self.hooks = {}, {}

    def register_tool(self, name, schema, handler, **_):
        self.tools[name] = (schema, handler)

    def register_hook(self, name, hook):
        self.hooks[name] = hook

    def register_cli_command(self, **_):
        """Its one command installs the Node client."""

    def inject_message(self, message, role):
        tell(injected=message, role=role)
        return True


context = Context()
hermes_clawclaw.register(context)
tell(tools=[schema for schema, _ in context.tools.values()])
try:
    for line in sys.stdin:
        call = json.loads(line)
        schema, handler = context.tools[call["name"]]
        jsonschema.validate(call["arguments"], schema["parameters"])
        tell(answer=handler(call["arguments"]))
finally:
    context.hooks["on_session_finalize"]()
