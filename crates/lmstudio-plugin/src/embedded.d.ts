// `cargo xtask plugin` writes embedded.js. LM Studio bundles a plugin into one script, which cannot count on finding
// other files beside it.

/** The source of worker.mjs. */
export const worker: string;
/** The source of the `documents` module's bindings. */
export const bindings: string;
/** The `documents` module, in base64. */
export const wasm: string;
