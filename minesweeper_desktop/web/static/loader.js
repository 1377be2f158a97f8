// Starts MicroPython and the page's Python program. That calls `js.window.f()` and never `js.f()`,
// to which this interpreter passes the first argument as `this`.
import { loadMicroPython } from "./micropython.js?v=__VERSION__";

addEventListener("error", () => (document.getElementById("failure").hidden = false));

const [python, program] = await Promise.all([
  loadMicroPython({ url: "micropython.wasm?v=__VERSION__", heapsize: 4 << 20, pystack: 8192 }),
  fetch("program.bin?v=__VERSION__").then(({ body }) =>
    new Response(body.pipeThrough(new DecompressionStream("gzip"))).json(),
  ),
]);
for (const [path, data] of Object.entries(program)) {
  python.FS.mkdirTree(`/lib/${path.slice(0, path.lastIndexOf("/"))}`);
  python.FS.writeFile(`/lib/${path}`, Uint8Array.from(atob(data), (text) => text.charCodeAt(0)));
}
// Python cannot catch a JavaScript exception, so these return false in its place.
const catchErrors = (action) => (key, value) => {
  try {
    return action(key, value);
  } catch {
    return false;
  }
};
python.registerJsModule("local_storage", {
  read_item: catchErrors((key) => localStorage.getItem(key) ?? ""),
  write_item: catchErrors((key, value) => (localStorage.setItem(key, value), true)),
});
// The frozen modules shadow built-in ones with slower Python: base64 takes 85 ms for one save.
python.runPython("import sys; sys.path.remove('.frozen')");
// For the benchmark, and for anyone who opens the developer console.
globalThis.python = python;
// A task of its own, so that neither half of the start-up is a long one.
setTimeout(() => python.pyimport("minesweeper_desktop.web.page.main"));
