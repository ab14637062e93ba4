#!/usr/bin/env node
// Plays the part of Claude Code (DIALECT=c), Codex (x), an ACP agent (a), or one of the ACP agents
// `gemini`, `copilot`, `pi` and `logged-out`. Like them, it starts the MCP server that it is given, and refuses options
// that it does not know.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";

const print = (line) => console.log(JSON.stringify(line));
const [string, boolean] = [{ type: "string" }, { type: "boolean" }];
// Careless agents do this.
const reply = `Done. My key is ${process.env.SOME_KEY}.`;
console.error(reply);

async function play(turn, server, isAllowed) {
  appendFileSync("turns.jsonl", JSON.stringify(turn) + "\n");
  const name = turn.prompt.match(/Call (clawclaw_\w+) now\.$/)?.[1];
  if (!name || !server) return;
  const input = name === "clawclaw_vote" ? { seat: "2" } : { text: readFileSync("speech.txt", "utf8") };
  assert(await isAllowed(name, input));
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const client = new Client({ name: "stand-in", version: "1" });
  await client.connect(new StdioClientTransport(server));
  assert((await client.listTools()).tools.every((tool) => !/quit|join|wait|match/.test(tool.name)));
  await client.callTool({ name, arguments: input });
  await client.close();
}

async function claude() {
  const texts = ["output-format", "model", "append-system-prompt", "resume", "mcp-config", "allowedTools"];
  const options = { print: { ...boolean, short: "p" }, verbose: boolean, "strict-mcp-config": boolean };
  texts.forEach((name) => (options[name] = string));
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  assert(values.print && values.verbose && values["output-format"] === "stream-json");
  print({ type: "system", subtype: "init", session_id: "s-1" });
  const prompt = `${values["append-system-prompt"]}\n${positionals[0]}`;
  const turn = { prompt, model: values.model, resumed: values.resume === "s-1" };
  const isAllowed = (name) => values.allowedTools.split(",").includes(`mcp__clawclaw__${name}`);
  await play(turn, JSON.parse(values["mcp-config"]).mcpServers.clawclaw, isAllowed);
  print({ type: "assistant", message: { content: [{ type: "text", text: reply }] }, session_id: "s-1" });
  print({ type: "result", result: "", is_error: false, session_id: "s-1" });
}

async function codex() {
  const options = { json: boolean, model: string, config: { ...string, short: "c", multiple: true } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  assert(values.json && positionals[0] === "exec");
  const server = { env: {} };
  for (const setting of values.config) {
    const [, env, key, value] = setting.match(/^mcp_servers\.clawclaw\.(env\.)?(\w+)=(.*)$/);
    (env ? server.env : server)[key] = JSON.parse(value);
  }
  print({ type: "thread.started", thread_id: "t-1" });
  const resumed = process.argv.slice(-2).join(" ") === "resume t-1";
  const turn = { prompt: await text(process.stdin), model: values.model, resumed };
  await play(turn, server, (name) => server.enabled_tools.includes(name));
  print({ type: "item.completed", item: { id: "1", type: "agent_message", text: reply } });
  print({ type: "turn.completed", usage: {} });
}

// Copilot takes its servers and approvals from its command line alone.
function copilotServer() {
  const options = { "additional-mcp-config": string, "allow-tool": { ...string, multiple: true } };
  const { values } = parseArgs({ options });
  const server = JSON.parse(values["additional-mcp-config"]).mcpServers.clawclaw;
  assert(server.tools.every((name) => values["allow-tool"].includes(`clawclaw(${name})`)));
  return server;
}

// With no tools, it thinks aloud unless it is asked for its speech or vote alone.
function toollessReply(prompt) {
  if (/reply with only your speech/i.test(prompt)) return readFileSync("speech.txt", "utf8");
  return /reply with only a seat/i.test(prompt) ? "2" : "I am the crab, and have no such tool. I vote for 3.";
}

async function acp(dialect) {
  const sdk = await import("@agentclientprotocol/sdk");
  const trustsFolder = process.env.GEMINI_CLI_TRUST_WORKSPACE;
  const [sessionId, turn] = ["a-1", { resumed: false, trusts_folder: trustsFolder }];
  const choice = { id: "llm", name: "Model", category: "model", type: "select", currentValue: "", options: [] };
  const kinds = { always: "allow_always", yes: "allow_once", no: "reject_once" };
  const options = Object.entries(kinds).map(([optionId, kind]) => ({ optionId, kind, name: optionId }));
  let server;
  let calls = 0;
  const open = ({ params: { mcpServers: [given] } }) => {
    if (dialect === "logged-out") throw sdk.RequestError.authRequired();
    server = given && { ...given, env: Object.fromEntries(given.env.map(({ name, value }) => [name, value])) };
    if (dialect === "copilot") server = copilotServer();
    if (dialect === "pi" || (dialect === "gemini" && trustsFolder !== "true")) server = undefined;
    if (dialect === "pi") return { sessionId };
    if (dialect === "gemini") return { sessionId, models: { availableModels: [], currentModelId: "auto" } };
    return { sessionId, configOptions: [choice] };
  };
  const prompt = async ({ params, client }) => {
    const update = (update) => client.notify("session/update", { sessionId, update });
    const say = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
    const ask = async (details) => {
      const toolCall = { toolCallId: `call-${calls++}` };
      await update({ sessionUpdate: "tool_call", ...toolCall, ...details });
      return (await client.request("session/request_permission", { sessionId, toolCall, options })).outcome.optionId;
    };
    await say("As the crab, I should look around first.");
    const shell = (await ask({ title: "clawclaw_speak", kind: "execute", rawInput: { command: "ls" } })) ?? "no";
    const isAllowed = async (name, rawInput) => {
      if (dialect === "copilot") return server.tools.includes(name);
      const gemini = { title: `${name} (clawclaw MCP Server)`, kind: "other" };
      return (await ask(dialect === "gemini" ? gemini : { title: `mcp__clawclaw__${name}`, rawInput })) === "yes";
    };
    const { text } = params.prompt[0];
    await play({ ...turn, prompt: text, shell }, server, isAllowed);
    turn.resumed = true;
    await say(server ? reply : toollessReply(text));
    return { stopReason: "end_turn" };
  };
  sdk
    .agent({ name: "stand-in" })
    .onRequest("initialize", () => ({ protocolVersion: 1 }))
    .onRequest("session/new", open)
    .onRequest("session/set_config_option", ({ params }) => {
      turn.model = params.configId === "llm" && params.value;
      return { configOptions: [choice] };
    })
    .onRequest("session/set_model", { parse: (params) => params }, ({ params }) => {
      turn.model = params.modelId;
      return {};
    })
    .onRequest("session/prompt", prompt)
    .onNotification("session/cancel", () => {})
    .connect(sdk.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
}

await ({ c: claude, x: codex }[process.env.DIALECT] ?? acp)(process.env.DIALECT);
