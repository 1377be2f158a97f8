// Loads files into MicroPython and carries lines between it and wasm_rig.py.
import { readSync, writeFileSync } from "node:fs";
import { posix } from "node:path";
import { loadMicroPython } from "@micropython/micropython-webassembly-pyscript/micropython.mjs";

const chunk = Buffer.alloc(65536);

function readLine() {
  let line = "";
  while (!line.endsWith("\n")) {
    const count = readSync(0, chunk);
    if (count === 0) process.exit();
    line += chunk.toString("ascii", 0, count);
  }
  return line;
}

function exchangeLine(line) {
  writeFileSync(1, `${line}\n`);
  return readLine();
}

const { files, scripts } = JSON.parse(readLine());
const python = await loadMicroPython({ stdout: console.error });
for (const [path, hex] of Object.entries(files)) {
  python.FS.mkdirTree(posix.dirname(path));
  python.FS.writeFile(path, Uint8Array.fromHex(hex));
}
python.registerJsModule("pipe", { exchangeLine });
for (const script of scripts) python.runPython(script);
