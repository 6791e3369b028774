import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { chat, load, pdf, redirect, reply, serve } from "./harness.mjs";

const plugin = await load("index");
const { call, tools } = await chat(plugin, { allowPrivateAddresses: true, pageCharacters: 2000 });

const SENTENCE = "The float keeps the narrow hull upright, even when the swell comes from the side. ";
const ARTICLE = `<!doctype html><title>Canoes</title>
  <nav><a href="/prices?a=1&amp;b=2">Prices</a></nav>
  <article><p>${SENTENCE.repeat(5)}</p><p>${SENTENCE.repeat(5)} See <a href="sails">sails</a>.</p></article>
  <footer>All rights reserved</footer>`;

test("the manifest and the tools are what LM Studio expects", () => {
  const { type, runner } = JSON.parse(readFileSync("manifest.json", "utf8"));
  assert.deepEqual([type, runner], ["plugin", "node"]);
  assert.deepEqual(tools.map((it) => [it.name, it.type]), [["fetch_url", "function"], ["research_url", "function"]]);
  assert.throws(() => tools[0].checkParameters({}), /Failed to parse arguments for tool "fetch_url"/);
});

test("research_url gives the article and the links, with the address it ended at", async (t) => {
  const site = await serve(t, { "/old": redirect("/boats/canoes"), "/boats/canoes": reply(ARTICLE) });
  const text = await call("research_url", { url: `${site.url}/old` });
  assert.ok(text.startsWith(`URL: ${site.url}/boats/canoes\nTitle: Canoes\n`), text);
  assert.ok(text.includes(`side. See [sails](${site.url}/boats/sails).`), text);
  assert.ok(text.endsWith(`## Other links on the page\n\n- [Prices](${site.url}/prices?a=1&b=2)`), text);
  assert.doesNotMatch(text, /rights reserved|needs scripts/);
});

test("fetch_url gives the whole page, also when bundled as an ES module", async (t) => {
  const site = await serve(t, { "/": reply(gzipSync(ARTICLE), { "content-encoding": "gzip" }) });
  const modern = await chat(await load("index", "esm"), { allowPrivateAddresses: true });
  assert.match(await modern.call("fetch_url", { url: site.url }), /\[Prices\].*narrow hull.*All rights reserved$/s);
});

test("a file is read by its content, whatever its type says", async (t) => {
  const csv = Buffer.from("Stadt;Preis\nKöln;12,50\nMünchen;1.300,00\n", "latin1");
  const site = await serve(t, { "/export": reply(csv, { "content-type": "text/html; charset=utf-8" }) });
  assert.match(await call("fetch_url", { url: `${site.url}/export` }), /\| Köln \| 12\.50 \|\n\| München \| 1300\.00 \|/);
});

test("a long PDF comes in parts that name their pages and lose nothing", async (t) => {
  const pages = [1, 2].map((page) => Array.from({ length: 55 }, (_, line) => `Fact ${page}-${line} ${"word ".repeat(9)}`));
  const { url } = await serve(t, { "/": reply(pdf(pages)) });
  const parts = await Promise.all([1, 2, 3, "4", 5].map((page) => call("fetch_url", { url, page })));
  assert.match(parts[0], /PDF pages: 2\n.*\[page 1\]\nFact 1-0 .*\[more: page=2\]$/s);
  assert.match(parts[1], /\n\[page 1, continued\]\nFact 1-/);
  assert.deepEqual(parts.join("").match(/Fact \S+/g), pages.flat().map((line) => line.split(" word")[0]));
  assert.equal(parts[4], "Error: There is no page=5. The last is page=4.");
  assert.equal(await call("fetch_url", { url, page: null, pages: null }), parts[0]);
  assert.match(await call("fetch_url", { url, pages: 2 }), /from it\.\n\n\[page 2\]\nFact 2-0 /);
});

test("a page that needs scripts says so", async (t) => {
  const { url } = await serve(t, { "/": reply('<!doctype html><div id="root"></div><script src="app.js"></script>') });
  assert.match(await call("research_url", { url }), /This page needs scripts/);
});

test("failures are results that name their cause", async (t) => {
  const site = await serve(t, {
    "/loop": redirect("/loop"),
    "/broken.pdf": reply("%PDF-1.7\nnothing more"),
    "/huge": (response) => response.writeHead(200, { "content-length": 2 ** 30 }).flushHeaders(),
    "/bomb": reply(gzipSync(Buffer.alloc(65 * 2 ** 20)), { "content-encoding": "gzip" }),
    "/cut": (response) => void response.writeHead(200, { "content-length": 99 }).write("half", () => response.destroy()),
  });
  const fetched = (/** @type {string} */ path) => call("fetch_url", { url: site.url + path });
  assert.match(await fetched("/missing"), /^Error: .* HTTP status 404\.\n\nNothing is here\.$/);
  assert.match(await fetched("/loop"), /^Error: The site redirected more than 10 times/);
  assert.match(await fetched("/broken.pdf"), /^Error: The PDF is damaged/);
  assert.match(await fetched("/huge"), /^Error: The file is larger than 64 MB/);
  assert.match(await fetched("/bomb"), /^Error: The file is larger than 64 MB/);
  assert.match(await fetched("/cut"), /^Error: The download broke off/);
  assert.match(await call("fetch_url", { url: "no address" }), /^Error: .* is not a web address/);
});

test("stopping ends a download that hangs", async (t) => {
  const stop = new AbortController();
  const { url } = await serve(t, { "/": () => stop.abort() });
  assert.equal(await call("fetch_url", { url }, stop.signal), "Error: The user stopped this.");
});

test("a parser that is ended does not affect the next file", async () => {
  const { read } = await load("reader");
  const request = { url: "http://localhost/", scope: "page" };
  // Parsing takes time with the square of the depth: minutes, for this.
  await assert.rejects(read(request, Buffer.from("<div>".repeat(1e6)), AbortSignal.timeout(300)));
  assert.equal((await read(request, Buffer.from("<p>Next</p>"), new AbortController().signal)).text, "Next");
});
