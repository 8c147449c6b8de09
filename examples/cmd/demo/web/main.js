import { drawGraph, graphFrames } from "./graph.js";
import { drawSky, spriteFloats } from "./sky.js";

/**
 * The exports of game/main_js.go.
 * @typedef {{
 *   heapFrame(): number, heapBurst(x: number, y: number): void,
 *   pooledFrame(): number, pooledBurst(x: number, y: number): void,
 *   spriteAddress(): number, allocations(): number, collections(): number,
 *   mem: WebAssembly.Memory,
 * }} Game
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/** @param {string} id */
function canvasPen(id) {
  const pen = element(id, HTMLCanvasElement).getContext("2d");
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  return pen;
}

/** @param {Record<string, number>} figures by element id */
function show(figures) {
  for (const [id, value] of Object.entries(figures)) {
    element(id, HTMLElement).textContent = Math.round(value).toLocaleString("en");
  }
}

/** @returns {Promise<Game>} */
async function load() {
  const go = new Go();
  const { instance } = await WebAssembly.instantiateStreaming(fetch("main.wasm"), go.importObject);
  void go.run(instance); // returns when main blocks
  return /** @type {Game} */ (instance.exports);
}

/** @param {Game} game */
async function play(game) {
  const sky = canvasPen("sky");
  const graph = canvasPen("graph");
  const pooled = element("pooled", HTMLInputElement);
  sky.canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => {
    const scale = sky.canvas.width / sky.canvas.clientWidth;
    (pooled.checked ? game.pooledBurst : game.heapBurst)(offsetX * scale, offsetY * scale);
  });

  /** @type {import("./graph.js").Sample[]} */
  const samples = [];
  let collectionsBefore = game.collections();
  let period = { start: performance.now(), frames: 0, allocations: game.allocations() };
  for (let frame = 1; ; frame++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    const particles = pooled.checked ? game.pooledFrame() : game.heapFrame();
    const millis = performance.now() - start;

    const allocations = game.allocations();
    const collections = game.collections();
    const colour = getComputedStyle(document.body).getPropertyValue("--mode");
    samples.push({ millis, colour, collected: collections > collectionsBefore });
    if (samples.length > graphFrames) samples.shift();
    collectionsBefore = collections;

    // A new view each frame: when linear memory grows, the old buffer is detached.
    drawSky(sky, new Float32Array(game.mem.buffer, game.spriteAddress(), particles * spriteFloats));
    drawGraph(graph, samples);
    show({ allocations, collections, particles });
    document.body.dataset.frame = String(frame);

    period.frames++;
    const seconds = (start - period.start) / 1000;
    if (seconds >= 0.5) {
      show({ fps: period.frames / seconds, rate: (allocations - period.allocations) / period.frames });
      period = { start, frames: 0, allocations };
    }
  }
}

try {
  await play(await load());
} catch (error) {
  Object.assign(element("error", HTMLElement), { hidden: false, textContent: `The demo stopped: ${error}` });
  throw error;
}
