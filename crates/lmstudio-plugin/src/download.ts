// A GET request that checks each address before connecting to it, at every redirect.

import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import http from "node:http";
import https from "node:https";
import type { LookupFunction } from "node:net";
import { pipeline, type Readable, type Transform } from "node:stream";
import zlib from "node:zlib";
import { type Policy, blockReason } from "./addresses";

const MAX_MEGABYTES = 64;
const MAX_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const HEADERS = {
  accept: "text/html, application/xhtml+xml, */*;q=0.8",
  "accept-encoding": "gzip, br",
  "user-agent": "Mozilla/5.0 (compatible; Outrigger)",
};
const DECODERS = new Map<string, () => Transform>([
  ["gzip", zlib.createGunzip],
  ["x-gzip", zlib.createGunzip],
  ["deflate", zlib.createInflate],
  ["br", zlib.createBrotliDecompress],
]);

export interface Download {
  /** After redirects. */
  url: string;
  status: number;
  mediaType: string | undefined;
  bytes: Uint8Array;
}

type Resolve = (host: string) => Promise<LookupAddress[]>;

export async function download(
  address: string,
  policy: Policy,
  signal: AbortSignal,
  resolve: Resolve = (host) => lookup(host, { all: true }),
): Promise<Download> {
  // Models leave the scheme out. In "localhost:3000", "localhost:" is not a scheme.
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(address.trim());
  return follow(parse(hasScheme ? address : `https://${address.trim()}`), MAX_REDIRECTS);

  async function follow(url: URL, redirectsLeft: number): Promise<Download> {
    const addresses = await resolve(url.hostname.replace(/^\[|\]$/g, "")).catch((cause) => {
      throw new Error(`The host ${url.hostname} was not found. Check the address and the connection.`, { cause });
    });
    const refused = blockReason(url, addresses.map((it) => it.address), policy);
    if (refused) throw new Error(refused);
    const response = await request(url, addresses, signal);
    try {
      const { statusCode: status = 0, headers } = response;
      if (!REDIRECTS.has(status) || !headers.location) {
        return { url: url.href, status, mediaType: headers["content-type"], bytes: await body(response) };
      }
    } finally {
      response.destroy();
    }
    if (redirectsLeft === 0) {
      throw new Error(`The site redirected more than ${MAX_REDIRECTS} times. It may need cookies.`);
    }
    // Node reads headers as Latin-1, and servers write UTF-8.
    return follow(parse(Buffer.from(response.headers.location ?? "", "latin1").toString(), url), redirectsLeft - 1);
  }
}

function parse(address: string, base?: URL): URL {
  if (!URL.canParse(address, base?.href)) throw new Error(`"${address}" is not a web address. Give a whole URL.`);
  const url = new URL(address, base);
  if (url.protocol === "http:" || url.protocol === "https:") return url;
  throw new Error(`Only http and https addresses are fetched, not ${url.protocol}`);
}

/** Connects to the addresses that were checked. A second look-up could give others. */
function request(url: URL, addresses: LookupAddress[], signal: AbortSignal): Promise<http.IncomingMessage> {
  const pinned: LookupFunction = (_host, options, answer) =>
    options.all ? answer(null, addresses) : answer(null, addresses[0].address, addresses[0].family);
  // Without an agent, no connection is shared with an earlier request and no proxy is used.
  const options = { agent: false, headers: HEADERS, lookup: pinned, signal };
  const client = url.protocol === "https:" ? https : http;
  return new Promise((resolve, reject) => {
    client.get(url, options, resolve).on("error", (cause: NodeJS.ErrnoException) => {
      reject(new Error(`${url.host} could not be reached (${cause.code ?? cause.message}).`, { cause }));
    });
  });
}

async function body(response: http.IncomingMessage): Promise<Uint8Array> {
  const limit = MAX_MEGABYTES * 2 ** 20;
  const tooLarge = new Error(`The file is larger than ${MAX_MEGABYTES} MB, which is the limit.`);
  if (Number(response.headers["content-length"]) > limit) throw tooLarge;
  const decoder = DECODERS.get(response.headers["content-encoding"]?.toLowerCase() ?? "");
  // The pipeline passes a failure on to its last stream, where the loop below meets it.
  const stream: Readable = decoder ? pipeline(response, decoder(), () => {}) : response;
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of stream) {
      length += chunk.length;
      if (length > limit) break;
      chunks.push(chunk);
    }
  } catch (cause) {
    throw new Error("The download broke off or is damaged. Try again.", { cause });
  }
  if (length > limit) throw tooLarge;
  return Buffer.concat(chunks);
}
