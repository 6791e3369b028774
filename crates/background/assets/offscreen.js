// Chrome's offscreen document: runs errands for the service worker. A channel carries bytes, which messages cannot.
import { ADDRESS_MS, errand } from "./errands.js";
import { record } from "./recorder.js";

let idle = 0;
function stayOpen() {
  clearTimeout(idle);
  idle = setTimeout(close, ADDRESS_MS);
}

/** A worker that died during a recording is needed again, for the timer and the saving. */
function wakeWorker() {
  stayOpen();
  chrome.runtime.sendMessage("recording").catch((error) => console.warn("Outrigger's worker did not wake:", error));
}

/** @param {string} order */
async function beginRecording(order) {
  const pulse = setInterval(wakeWorker, 1000);
  record(order)
    .catch((error) => console.error("Outrigger's recorder failed:", error))
    .finally(() => {
      clearInterval(pulse);
      wakeWorker();
    });
  return "";
}

const channel = new BroadcastChannel("errands");
channel.onmessage = async ({ data: { id, request, bytes, video } }) => {
  stayOpen();
  const outcome = await (video.order ? beginRecording(video.order) : errand(request, bytes, video)).then(
    (reply) => ({ reply }),
    (error) => ({ error: error.message }),
  );
  channel.postMessage({ id, ...outcome });
};
