// Answers one request to the `documents` module, in a thread of its own.

import { parentPort, workerData } from "node:worker_threads";

/** @type {{ bindings: string, module: WebAssembly.Module, request: string, bytes: Uint8Array }} */
const { bindings, module, request, bytes } = workerData;
const documents = await import(bindings);
documents.initSync({ module });
parentPort?.postMessage(documents.handle(request, bytes), []);
