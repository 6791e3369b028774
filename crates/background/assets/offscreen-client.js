// Lets Chrome's service worker run page tasks, by passing them to `offscreen.js`.

/** Only one document can be open or opening. @type {Promise<void>} */
let opening = Promise.resolve();

async function open() {
  if (await chrome.offscreen.hasDocument()) return;
  const justification = "Parses files in a Worker that can be ended, records video, and hands files to the downloads.";
  await chrome.offscreen.createDocument({
    url: "pkg/offscreen.html",
    reasons: ["WORKERS", "BLOBS", "USER_MEDIA", "DISPLAY_MEDIA"],
    justification,
  });
}

/** @type {import("./page-tasks.js").RunPageTask} */
export async function runPageTask(request, bytes, video) {
  await (opening = opening.then(open, open));
  const [id, channel] = [crypto.randomUUID(), new BroadcastChannel("page-tasks")];
  return new Promise((resolve, reject) => {
    channel.onmessage = ({ data }) => {
      if (data.id !== id) return;
      channel.close();
      if ("reply" in data) resolve(data.reply);
      else reject(new Error(data.error));
    };
    channel.postMessage({ id, request, bytes, video });
  });
}
