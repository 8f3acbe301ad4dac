// Plays through the official TypeScript client, and prints what it saw.
// Usage: client.cjs stdio COMMAND… | client.cjs http URL (with TOKEN in the environment)
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

async function main([kind, target, ...args]) {
  const client = new Client({ name: "spec", version: "1" });
  await client.connect(
    kind === "stdio"
      ? new StdioClientTransport({ command: target, args, env: process.env })
      : new StreamableHTTPClientTransport(new URL(target), { requestInit: { headers: { Authorization: `Bearer ${process.env.TOKEN}` } } }),
  );
  const progress = [];
  const call = (name, given, options) => client.callTool({ name, arguments: given }, undefined, options);
  const { tools } = await client.listTools();
  const walked = await call("navTo", { target: "Props/Chest" }, { onprogress: ({ message }) => progress.push(message) });
  const missed = await call("choose", { label: "Opn", timeout: "200ms" });

  // Unless the cancellation is heard, this assert keeps the capture from ever running.
  const abort = new AbortController();
  await call("assert", { that: "state.ended", timeout: "1h" }, { signal: abort.signal, onprogress: () => abort.abort() }).catch(() => {});
  const captured = await call("capture", {});
  console.log(JSON.stringify({ instructions: client.getInstructions(), tools, progress, walked, missed, captured }));
  await client.close();
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exit(1);
});
