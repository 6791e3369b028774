// Runs the `documents` module in a worker, so that a file that hangs or breaks a parser costs only that worker.

import { once } from "node:events";
import { Worker } from "node:worker_threads";
import * as embedded from "./embedded";

/** The fields that the plugin uses of the types in `protocol::documents`. */
export interface ReadRequest {
  url: string;
  media_type: string | undefined;
  scope: "article" | "page";
  pages: string | undefined;
}

export interface ReadResult {
  text: string;
  document: {
    title: string | null;
    page_count: number | null;
    links: { text: string; url: string }[];
    needs_scripts: boolean;
  };
}

type Reply = ({ type: "document" } & ReadResult) | { type: "error"; message: string };

let compiled: Promise<WebAssembly.Module> | undefined;

function asUrl(source: string): string {
  return `data:text/javascript,${encodeURIComponent(source)}`;
}

export async function read(request: ReadRequest, bytes: Uint8Array, signal: AbortSignal): Promise<ReadResult> {
  const module = await (compiled ??= WebAssembly.compile(Buffer.from(embedded.wasm, "base64")));
  const message = JSON.stringify({ type: "read", ...request });
  const workerData = { bindings: asUrl(embedded.bindings), module, request: message, bytes };
  const worker = new Worker(new URL(asUrl(embedded.worker)), { workerData });
  const [json] = await once(worker, "message", { signal })
    .catch((cause) => {
      throw new Error("The file broke the reader. It is damaged, or needs too much memory.", { cause });
    })
    .finally(() => worker.terminate());
  const reply: Reply = JSON.parse(json);
  if (reply.type === "error") throw new Error(reply.message);
  return reply;
}
