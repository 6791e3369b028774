// Chrome's offscreen document: runs page tasks for the service worker.
// They come over a BroadcastChannel, which carries bytes as the extension's own messages cannot.
import { runPageTask, URL_LIFETIME_MS } from "./page-tasks.js";
import { record } from "./recorder.js";

let idle = 0;
function stayOpen() {
  clearTimeout(idle);
  idle = setTimeout(close, URL_LIFETIME_MS);
}

/** A worker that died during a recording is needed again, for the timer and the saving. */
function wakeWorker() {
  stayOpen();
  chrome.runtime.sendMessage("recording").catch((error) => console.warn("Outrigger's worker did not wake:", error));
}

/** @param {string} config */
async function beginRecording(config) {
  const heartbeat = setInterval(wakeWorker, 1000);
  record(config)
    .catch((error) => console.error("Outrigger's recorder failed:", error))
    .finally(() => {
      clearInterval(heartbeat);
      wakeWorker();
    });
  return "";
}

const channel = new BroadcastChannel("page-tasks");
channel.onmessage = async ({ data: { id, request, bytes, video } }) => {
  stayOpen();
  const task = video.recorderConfig ? beginRecording(video.recorderConfig) : runPageTask(request, bytes, video);
  const outcome = await task.then(
    (reply) => ({ reply }),
    (error) => ({ error: error.message }),
  );
  channel.postMessage({ id, ...outcome });
};
