// Loads the installed plugin as LM Studio does, and serves it pages on loopback.

import { buildSync } from "esbuild";
import { once } from "node:events";
import http from "node:http";
import { pathToFileURL } from "node:url";

/**
 * LM Studio bundles a plugin's sources and leaves its packages alone. Its versions differ in the format.
 * @param {string} name
 * @param {"cjs" | "esm"} format
 */
export function load(name, format = "cjs") {
  const outfile = `.lmstudio/${process.pid}-${name}.${format === "cjs" ? "cjs" : "mjs"}`;
  buildSync({ entryPoints: [`src/${name}.ts`], outfile, format, bundle: true, platform: "node", packages: "external" });
  return import(pathToFileURL(outfile).href);
}

/**
 * The tools that `plugin` registers, for a chat with these settings.
 * @param {typeof import("../src/index")} plugin
 * @param {Record<string, unknown>} values
 */
export async function chat(plugin, values = {}) {
  /** @type {any} */
  const registered = {};
  /** @type {any} */
  const context = {
    withConfigSchematics: (/** @type {unknown} */ schematics) => Object.assign(registered, { schematics }),
    withToolsProvider: (/** @type {unknown} */ provider) => Object.assign(registered, { provider }),
  };
  await plugin.main(context);
  const fields = Object.entries(values).map(([key, value]) => ({ key, value }));
  /** @type {import("@lmstudio/sdk").FunctionTool[]} */
  const tools = await registered.provider({ getPluginConfig: () => registered.schematics.parse({ fields }) });
  /** @type {(name: string, values: Record<string, unknown>, signal?: AbortSignal) => Promise<string>} */
  const call = async (name, parameters, signal = new AbortController().signal) =>
    tools.find((it) => it.name === name)?.implementation(parameters, { status() {}, warn() {}, signal, callId: 1 });
  return { tools, call };
}

/**
 * A server that lasts as long as the test, and records the paths it was asked for.
 * @param {import("node:test").TestContext} test
 * @param {Record<string, (response: http.ServerResponse) => void>} routes
 */
export async function serve(test, routes) {
  /** @type {string[]} */
  const requests = [];
  const server = http.createServer(({ url = "" }, response) => {
    requests.push(url);
    (routes[url] ?? reply("<p>Nothing is here.</p>", {}, 404))(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}`, requests };
}

/**
 * @param {string | Uint8Array} body
 * @param {http.OutgoingHttpHeaders} headers
 */
export function reply(body, headers = {}, status = 200) {
  return (/** @type {http.ServerResponse} */ response) =>
    void response.writeHead(status, { "content-type": "text/html", ...headers }).end(body);
}

/** @param {string} location */
export function redirect(location) {
  return reply("", { location }, 302);
}

/** @param {string[][]} pages The lines of each. */
export function pdf(pages) {
  const font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
  const kids = pages.map((_, index) => `${3 + 2 * index} 0 R`).join(" ");
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${kids}]/MediaBox[0 0 612 792]/Resources${font}>>`,
    ...pages.flatMap((lines, index) => {
      const content = `BT /F 10 Tf 12 TL 50 750 Td ${lines.map((line) => `(${line})'`).join(" ")} ET`;
      const stream = `<</Length ${content.length}>>stream\n${content}\nendstream`;
      return [`<</Type/Page/Parent 2 0 R/Contents ${4 + 2 * index} 0 R>>`, stream];
    }),
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return `%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF`;
}
