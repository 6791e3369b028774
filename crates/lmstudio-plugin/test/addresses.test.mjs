// Addresses are judged by pure functions. Requests go only to servers that these tests start.

import assert from "node:assert/strict";
import { test } from "node:test";
import { chat, load, redirect, reply, serve } from "./harness.mjs";

const plugin = await load("index");
/** @type {typeof import("../src/addresses")} */
const { addressScope, blockReason } = await load("addresses");
const STRICT = { allowPrivateAddresses: false, allowedHosts: [] };
const PRIVATE = /^Error: \S+ is a private address/;

test("addresses are classed in all their spellings", () => {
  const classes = {
    public: "203.0.113.7 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:203.0.113.7 64:ff9b::cb00:7107",
    private: `0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 172.31.255.255 192.168.1.1 224.0.0.1 255.255.255.255
      :: ::1 fd12::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::ffff:7f00:1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::`,
    "link-local": "169.254.1.1 fe80::1 fe80::1%eth0 ::ffff:169.254.1.1 64:ff9b::a9fe:101",
  };
  for (const [expected, addresses] of Object.entries(classes)) {
    for (const address of addresses.split(/\s+/)) assert.equal(addressScope(address), expected, address);
  }
});

test("one private address refuses a host, and no setting allows a link-local one", () => {
  const url = new URL("https://wiki.example/");
  assert.equal(blockReason(url, ["203.0.113.7"], STRICT), undefined);
  assert.match(blockReason(url, ["203.0.113.7", "10.0.0.1"], STRICT) ?? "", /private/);
  assert.equal(blockReason(url, ["10.0.0.1"], { ...STRICT, allowedHosts: ["Wiki.example:443"] }), undefined);
  const open = { allowPrivateAddresses: true, allowedHosts: ["wiki.example"] };
  assert.match(blockReason(url, ["169.254.1.1"], open) ?? "", /link-local/);
});

test("by default this computer is refused, by name or by number, before any request", async (t) => {
  const site = await serve(t, { "/": reply("<p>Secret</p>") });
  const { call } = await chat(plugin);
  const hosts = ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"];
  const calls = hosts.flatMap((host) =>
    ["fetch_url", "research_url"].map((name) => call(name, { url: `http://${host}:${site.port}/` })),
  );
  for (const result of await Promise.all(calls)) assert.match(result, PRIVATE);
  assert.deepEqual(site.requests, []);
});

test("each redirect is checked", async (t) => {
  const inner = await serve(t, { "/": reply("<p>Secret</p>") });
  const outer = await serve(t, { "/": redirect("/on"), "/on": redirect(inner.url), "/data": redirect("data:,text") });
  const { call } = await chat(plugin, { allowedHosts: [outer.host] });
  assert.match(await call("fetch_url", { url: outer.url }), PRIVATE);
  assert.deepEqual([outer.requests, inner.requests], [["/", "/on"], []]);
  assert.match(await call("fetch_url", { url: `${outer.url}/data` }), /^Error: Only http and https/);
  const both = await chat(plugin, { allowedHosts: [outer.host, inner.host] });
  assert.match(await both.call("fetch_url", { url: outer.url }), /Secret$/);
});

test("the connection goes to the address that was checked", async (t) => {
  /** @type {typeof import("../src/download")} */
  const { download } = await load("download");
  const site = await serve(t, { "/": reply("Pinned") });
  // Only this resolver knows the name.
  const resolve = t.mock.fn(async () => [{ address: "127.0.0.1", family: 4 }]);
  const policy = { ...STRICT, allowedHosts: ["pinned.invalid"] };
  const { bytes } = await download(`http://pinned.invalid:${site.port}/`, policy, t.signal, resolve);
  assert.deepEqual([Buffer.from(bytes).toString(), resolve.mock.callCount()], ["Pinned", 1]);
});
