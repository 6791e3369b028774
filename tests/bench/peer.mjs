// Playwright and its MCP server behind a loopback HTTP server, so that the benchmark can alternate with them.
// Arguments: the folder of their packages, the browser, its viewport's width and height, and a switch for it.

import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

const [modules = "", executablePath, width, height, browserSwitch] = process.argv.slice(2);
const { chromium } = createRequire(join(modules, "peer"))("playwright-core");
const launchOptions = { executablePath, headless: true, chromiumSandbox: false, args: ["--disable-gpu", browserSwitch] };
const viewport = { width: Number(width), height: Number(height) };
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ viewport });

/** Starts the MCP server, and returns a function that calls one of its tools. */
async function startMcp() {
  const config = join(tmpdir(), "mcp.json");
  const settings = { browserName: "chromium", isolated: true, launchOptions, contextOptions: { viewport } };
  writeFileSync(config, JSON.stringify({ browser: settings }));
  const cli = join(modules, "@playwright/mcp/cli.js");
  const server = spawn(process.execPath, [cli, "--config", config], { cwd: tmpdir(), stdio: ["pipe", "pipe", "inherit"] });
  const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  let id = 0;
  /** @type {(message: object) => void} */
  const send = (message) => void server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  /** @type {(method: string, params: object) => Promise<any>} */
  const ask = async (method, params) => {
    send({ id: ++id, method, params });
    for (;;) {
      const reply = JSON.parse((await replies.next()).value);
      if (reply.id !== id || reply.method) continue;
      if (reply.error || reply.result.isError) throw new Error(JSON.stringify(reply));
      return reply.result;
    }
  };
  await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } });
  send({ method: "notifications/initialized" });
  /** @type {(name: string, args: object) => Promise<string>} */
  return async (name, args) => (await ask("tools/call", { name, arguments: args })).content[0].text;
}

/** @type {Awaited<ReturnType<typeof startMcp>> | undefined} */
let mcp;

/** @type {Record<string, (order: any) => Promise<string>>} */
const orders = {
  open: async ({ url }) => String((await page.goto(url))?.status()),
  run: async ({ script }) => String(await page.evaluate(script)),
  snapshot: () => page.ariaSnapshot({ mode: "ai" }),
  mcp: async ({ tool, args }) => (mcp ??= await startMcp())(tool, args),
};

/** The latest order. One whose client gave up must end before the next begins, or they would take each other's replies. */
let underWay = Promise.resolve();

const server = createServer((request, response) => void (underWay = underWay.then(() => answer(request, response))));

/** @type {(request: import("node:http").IncomingMessage, response: import("node:http").ServerResponse) => Promise<void>} */
async function answer(request, response) {
  try {
    const order = /** @type {any} */ (await json(request));
    const start = performance.now();
    const text = await orders[order.name]?.(order);
    response.end(JSON.stringify({ text, ms: performance.now() - start }));
  } catch (error) {
    response.writeHead(500).end(String(error));
  }
}

server.listen(0, "127.0.0.1", () => console.log(JSON.stringify(server.address())));
