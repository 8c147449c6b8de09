// Runs the player under Node, and times its frames. main.wasm and wasm_exec.js lie beside this file.
import fs from "node:fs";

// Without a file system the loader prints through console.log, and an exit cuts long output short.
Object.assign(globalThis, { fs });
await import(new URL("wasm_exec.js", import.meta.url).href);

const go = new Go();
go.argv = ["player", ...process.argv.slice(2)];
go.exit = (/** @type {number} */ code) => process.exit(code);
const binary = fs.readFileSync(new URL("main.wasm", import.meta.url));
const { instance } = await WebAssembly.instantiate(binary, go.importObject);
const player = /** @type {{frame(): void, mem: WebAssembly.Memory}} */ (instance.exports);

/**
 * @param {number} count
 * @param {(() => void) | null} callback plays a frame; if null, the exported function does
 * @param {(millis: Float64Array, memoryBytes: number) => void} done
 */
function timeFrames(count, callback, done) {
  const frame = callback ?? player.frame;
  // Once Go has returned, so that frames are entered from the event loop as they are in a browser.
  setImmediate(() => {
    const millis = new Float64Array(count);
    for (let i = 0; i < count; i++) {
      const start = performance.now();
      frame();
      millis[i] = performance.now() - start;
    }
    done(millis, player.mem.buffer.byteLength);
  });
}

Object.assign(globalThis, { timeFrames });
await go.run(instance);
