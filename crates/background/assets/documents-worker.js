// Answers one request with the `documents` module. Null says that a parser broke.
import init, { handle } from "./documents.js";

onmessage = ({ data: { request, bytes } }) =>
  init({ module_or_path: new URL("documents_bg.wasm", import.meta.url) })
    .then(() => postMessage(handle(request, bytes)))
    .catch(() => postMessage(null));
