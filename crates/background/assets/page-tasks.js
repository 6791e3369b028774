// Work that needs a page rather than a service worker. It runs in Firefox's background page or Chrome's offscreen
// document.
import { joinStored } from "./recorder.js";

const PARSE_TIMEOUT_S = 30;
/** The browser reads a download's URL only once the user has said where to save it. */
export const URL_LIFETIME_MS = 5 * 60_000;

/**
 * With a request, returns the reply of the `documents` module. Without one, returns a `blob:` URL for the bytes, or for
 * the video stored under `keyPrefix`. A `recorderConfig` starts a recording, and is handled by `offscreen.js`.
 * @typedef {{ keyPrefix?: string, recorderConfig?: string }} Video
 * @typedef {(request: string | undefined, bytes: Uint8Array<ArrayBuffer>, video: Video) => Promise<string>} RunPageTask
 * @type {RunPageTask}
 */
export async function runPageTask(request, bytes, { keyPrefix }) {
  if (request !== undefined) return parse(request, bytes);
  // Chrome would change the file's extension to suit a more exact type.
  const file = keyPrefix ? await joinStored(keyPrefix) : new Blob([bytes], { type: "application/octet-stream" });
  const url = URL.createObjectURL(file);
  setTimeout(() => URL.revokeObjectURL(url), URL_LIFETIME_MS);
  return url;
}

/**
 * Each file is parsed in a Worker of its own, so that a file which breaks a parser affects no other.
 * @param {string} request
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Promise<string>}
 */
function parse(request, bytes) {
  const worker = new Worker(new URL("documents-worker.js", import.meta.url), { type: "module" });
  const broken = new Error("It broke the reader, so it is probably damaged.");
  const slow = new Error(`Reading it took more than ${PARSE_TIMEOUT_S} seconds, which is the limit.`);
  return new Promise((resolve, reject) => {
    setTimeout(reject, PARSE_TIMEOUT_S * 1000, slow);
    worker.onerror = () => reject(broken);
    worker.onmessage = ({ data }) => (typeof data === "string" ? resolve(data) : reject(broken));
    worker.postMessage({ request, bytes }, [bytes.buffer]);
  }).finally(() => worker.terminate());
}
