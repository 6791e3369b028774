// node read.mjs MODULE_FOLDER ROUNDS FILE...
// Reads the files in turns with the built module, and prints each one's text and its processor time in each round.

import { readFileSync } from "node:fs";
import { join } from "node:path";

const [folder, rounds, ...files] = process.argv.slice(2);
const bindings = readFileSync(join(folder, "documents.js"), "utf8");
const documents = await import(`data:text/javascript,${encodeURIComponent(bindings)}`);
documents.initSync({ module: readFileSync(join(folder, "documents_bg.wasm")) });

function processorMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const readings = files.map(() => ({ text: "", ms: [] }));
for (let round = 0; round < Number(rounds); round++) {
  for (const [index, name] of files.entries()) {
    const bytes = readFileSync(name);
    const start = processorMs();
    const json = documents.handle(JSON.stringify({ type: "read", name }), bytes);
    readings[index].ms.push(processorMs() - start);
    const reply = JSON.parse(json);
    if (reply.type === "error") throw new Error(`${name}: ${reply.message}`);
    readings[index].text = reply.text;
  }
}
console.log(JSON.stringify(readings));
