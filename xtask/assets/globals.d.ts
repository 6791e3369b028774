// What the hand-written JavaScript finds around it at run time.

/** Firefox's name for the extension APIs. */
declare var browser: typeof chrome & { sidebarAction: { open(): Promise<void>; toggle(): Promise<void> } };
/** The document in which the content script has started. */
declare var outriggerDocument: Document | undefined;
/** The document in which Escape is listened for. */
declare var outriggerEscape: Document | undefined;
/** The runner's relay in the control page. */
declare var outriggerRelay: (url: string | null) => Promise<void>;
declare var outriggerExchange: (orders: string) => Promise<string>;
/** wasm-bindgen's glue, which the build inserts. */
declare const wasm_bindgen: { initSync(options: { module: unknown }): unknown };
/** wasm2js's output, which the build inserts. */
declare function instantiate(imports: object): object;
