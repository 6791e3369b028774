// Captures and encodes, in Chrome's offscreen document or Firefox's sidebar. It stores each second as it comes and
// needs nobody else meanwhile. `recording/storage.rs` has the other side of the keys, the lock and the channel.

/**
 * @typedef {{ key: string, until_ms: number, stream_id: string | null, in_panel: boolean, full_screen: boolean,
 *   transcribe: boolean }} Config
 */

const CHUNK_MS = 1000;
const QUALITY = { videoBitsPerSecond: 2_500_000, audioBitsPerSecond: 96_000, videoKeyFrameIntervalDuration: 2000 };

/**
 * Holds the lock until all is stored. The browser frees it too, should this page die.
 * @param {string} json
 */
export async function record(json) {
  /** @type {Config} */
  const config = JSON.parse(json);
  await navigator.locks.request(config.key, async () => {
    const database = await openDatabase();
    const channel = new BroadcastChannel(config.key);
    const stopped = new Promise((resolve) => (channel.onmessage = () => resolve(null)));
    /** @type {(name: string, value: Blob | string) => Promise<unknown>} */
    const put = (name, value) =>
      new Promise((resolve, reject) => {
        const transaction = database.transaction("blobs", "readwrite");
        transaction.objectStore("blobs").put(value, config.key + name);
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
    const status = {};
    /** @param {object} changes */
    const setStatus = (changes) => put("report", JSON.stringify(Object.assign(status, changes)));
    try {
      // The background has given up waiting by now, and would show no timer.
      if (Date.now() > config.until_ms) return;
      await setStatus({});
      const ending = await capture(config, stopped, put, setStatus).then(
        () => ({}),
        (error) => ({ error: String(error?.message ?? error), refused: error?.name === "NotAllowedError" }),
      );
      await setStatus({ ended: true, ...ending });
    } finally {
      channel.close();
      database.close();
    }
  });
}

/**
 * @param {Config} config
 * @param {Promise<null>} stopped
 * @param {(name: string, chunk: Blob) => Promise<unknown>} put
 * @param {(changes: object) => Promise<unknown>} setStatus
 */
async function capture(config, stopped, put, setStatus) {
  /** @type {Promise<MediaStream | null>[]} */
  const opened = [];
  let isStopped = false;
  stopped.then(() => (isStopped = true));
  /** @param {() => Promise<MediaStream | null>} open */
  const unlessStopped = (open) => {
    if (isStopped) return null;
    const opening = open();
    opened.push(opening.catch(() => null));
    return Promise.race([opening, stopped]);
  };
  /** @type {AudioContext | undefined} */
  let speakers;
  try {
    const listen = () => unlessStopped(() => navigator.mediaDevices.getUserMedia({ audio: true }).catch(skipSource));
    // Firefox shares no sound. It hides a sidebar's permission prompt while another window has the focus, as a
    // shared window soon does, so the microphone is asked for first.
    const listening = config.transcribe && config.in_panel ? listen() : null;
    const id = config.stream_id;
    const tab = id ? await unlessStopped(() => openTab(id).catch(skipSource)) : null;
    const stream = tab ?? (await unlessStopped(() => openPicker(config.full_screen)));
    if (!stream) return;
    let audio = stream.getAudioTracks().length ? "own" : "silent";
    if (tab && audio === "own") {
      // Chrome mutes a tab that is captured this way.
      speakers = new AudioContext();
      speakers.createMediaStreamSource(tab).connect(speakers.destination);
    } else if (audio === "silent" && config.transcribe) {
      const microphone = await (listening ?? listen());
      microphone?.getTracks().forEach((track) => stream.addTrack(track));
      if (microphone) audio = "microphone";
    }
    const [videoTrack] = stream.getVideoTracks();
    if (isStopped || videoTrack.readyState === "ended") return;

    const mimeType = `video/webm;codecs=vp8${audio === "silent" ? "" : ",opus"}`;
    const recorder = new MediaRecorder(stream, { mimeType, ...QUALITY });
    const stop = () => recorder.state !== "inactive" && recorder.stop();
    let [count, stored] = [0, /** @type {Promise<unknown>} */ (Promise.resolve())];
    /** @param {() => Promise<unknown>} write */
    const enqueue = (write) => (stored = stored.then(write)).catch(stop);
    recorder.ondataavailable = ({ data }) => {
      if (data.size) enqueue(() => put(`chunk/${String(count++).padStart(8, "0")}`, data));
    };
    recorder.onerror = ({ error }) => enqueue(() => Promise.reject(error));
    const ended = new Promise((resolve) => (recorder.onstop = resolve));
    recorder.start(CHUNK_MS);
    const began_ms = Date.now();
    enqueue(() => setStatus({ capture: { began_ms, picked: !tab, audio } }));
    // The tab was closed or the sharing ended, which a microphone would outlast.
    videoTrack.onended = stop;
    stopped.then(stop);
    await ended;
    await stored;
  } finally {
    // A dialog cannot be withdrawn, so what it gives later is ended too.
    for (const opening of opened) opening.then((stream) => stream?.getTracks().forEach((track) => track.stop()));
    await speakers?.close();
  }
}

/** The panel shows which sources the recording has. @param {unknown} error */
function skipSource(error) {
  console.warn("Outrigger records without a source:", error);
  return null;
}

/** @param {string} id */
function openTab(id) {
  const source = { chromeMediaSource: "tab", chromeMediaSourceId: id };
  const video = { mandatory: { ...source, maxWidth: 1920, maxHeight: 1080, maxFrameRate: 30 } };
  return navigator.mediaDevices.getUserMedia(/** @type {object} */ ({ audio: { mandatory: source }, video }));
}

/** @param {boolean} fullScreen */
function openPicker(fullScreen) {
  const size = { width: { max: 1920 }, height: { max: 1080 }, frameRate: { max: 30 } };
  const video = { displaySurface: fullScreen ? "monitor" : "browser", ...size };
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  return navigator.mediaDevices.getDisplayMedia({ video, audio });
}

/**
 * Joins the entries whose keys begin with `prefix` into one file. Its bytes stay on the disk.
 * @param {string} prefix
 */
export async function joinStored(prefix) {
  const database = await openDatabase();
  const pieces = database.transaction("blobs").objectStore("blobs").getAll(IDBKeyRange.bound(prefix, `${prefix}\uffff`));
  return new Blob(await resultOf(pieces).finally(() => database.close()), { type: "video/webm" });
}

/** The background has created the database by now. */
const openDatabase = () => resultOf(indexedDB.open("outrigger"));

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
