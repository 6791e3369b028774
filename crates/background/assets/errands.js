// What needs a page rather than a service worker: Firefox's background page, or Chrome's offscreen document.
import { joined } from "./recorder.js";

const PARSING_S = 30;
/** The browser reads a download's address only once the user has said where to save it. */
export const ADDRESS_MS = 5 * 60_000;

/**
 * With a request, gives the reply of the `documents` module. Without one, gives an address for the bytes, or for the
 * video that is `stored` under a prefix. Only the offscreen document takes an `order` to record.
 * @typedef {{ stored?: string, order?: string }} Video
 * @typedef {(request: string | undefined, bytes: Uint8Array<ArrayBuffer>, video: Video) => Promise<string>} Errand
 * @type {Errand}
 */
export async function errand(request, bytes, { stored }) {
  if (request !== undefined) return parse(request, bytes);
  // Chrome would change the file's extension to suit a more exact type.
  const file = stored ? await joined(stored) : new Blob([bytes], { type: "application/octet-stream" });
  const address = URL.createObjectURL(file);
  setTimeout(() => URL.revokeObjectURL(address), ADDRESS_MS);
  return address;
}

/**
 * Each file has a Worker of its own, so that nothing that it does to a parser outlasts it.
 * @param {string} request
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Promise<string>}
 */
function parse(request, bytes) {
  const worker = new Worker(new URL("documents-worker.js", import.meta.url), { type: "module" });
  const broken = new Error("It broke the reader, so it is probably damaged.");
  const slow = new Error(`Reading it took more than ${PARSING_S} seconds, which is the limit.`);
  return new Promise((resolve, reject) => {
    setTimeout(reject, PARSING_S * 1000, slow);
    worker.onerror = () => reject(broken);
    worker.onmessage = ({ data }) => (typeof data === "string" ? resolve(data) : reject(broken));
    worker.postMessage({ request, bytes }, [bytes.buffer]);
  }).finally(() => worker.terminate());
}
