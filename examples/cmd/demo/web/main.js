import { newClock } from "./clock.js";
import { drawGraph, graphFrames } from "./graph.js";
import { drawSky, placeInSky, spriteFloats } from "./sky.js";

/**
 * The exports of game/main_js.go.
 * @typedef {{
 *   heapFrame(): number, heapBurst(x: number, y: number): void,
 *   pooledFrame(): number, pooledBurst(x: number, y: number): void,
 *   spriteAddress(): number, droppedSparks(): number, allocations(): number, collections(): number,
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

/** @param {string} text */
function say(text) {
  const status = element("status", HTMLElement);
  if (status.textContent !== text) status.textContent = text; // or a screen reader would repeat it
}

/**
 * @param {HTMLCanvasElement} sky
 * @param {(x: number, y: number) => void} burst
 */
function listenForBursts(sky, burst) {
  const launch = element("launch", HTMLButtonElement);
  launch.addEventListener("pointerdown", ({ clientX, clientY }) => burst(...placeInSky(sky, clientX, clientY)));
  launch.addEventListener("click", ({ detail: presses }) => {
    if (presses > 0) return; // from a pointer, and not from a key
    const { x, y, width, height } = sky.getBoundingClientRect();
    burst(...placeInSky(sky, x + width * (0.2 + 0.6 * Math.random()), y + height * (0.2 + 0.4 * Math.random())));
  });
}

/** @param {Game} game */
async function play(game) {
  const sky = canvasPen("sky");
  const graph = canvasPen("graph");
  const pooled = element("pooled", HTMLInputElement);
  listenForBursts(sky.canvas, (x, y) => (pooled.checked ? game.pooledBurst : game.heapBurst)(x, y));

  // What loading took is not the frames' doing.
  const atStart = { allocations: game.allocations(), collections: game.collections() };
  const allocations = () => game.allocations() - atStart.allocations;
  const collections = () => game.collections() - atStart.collections;
  show({ allocations: 0, rate: 0, collections: 0 });

  /** @type {import("./graph.js").Sample[]} */
  const samples = [];
  let frame = 0;
  const playFrame = () => {
    const collectionsBefore = collections();
    const start = performance.now();
    const particles = pooled.checked ? game.pooledFrame() : game.heapFrame();
    const millis = performance.now() - start;
    const colour = getComputedStyle(document.body).getPropertyValue("--mode");
    samples.push({ millis, colour, collected: collections() > collectionsBefore });
    if (samples.length > graphFrames) samples.shift();
    frame++;
    return particles;
  };

  // The rate and the FPS are means over half a second of one mode.
  const newPeriod = () => ({ start: performance.now(), frame, draws: 0, allocations: allocations() });
  let period = newPeriod();
  addEventListener("change", () => {
    period = newPeriod();
    show({ rate: 0 }); // the new mode has allocated nothing yet
  });

  const framesDue = newClock();
  let dropped = { sparks: 0, at: -Infinity };
  for (;;) {
    const due = framesDue(await new Promise(requestAnimationFrame));
    if (due === 0) continue;
    let particles = 0;
    for (let i = 0; i < due; i++) particles = playFrame();

    // A new view each time: when linear memory grows, the old buffer is detached.
    drawSky(sky, new Float32Array(game.mem.buffer, game.spriteAddress(), particles * spriteFloats));
    drawGraph(graph, samples);
    show({ allocations: allocations(), collections: collections(), particles });
    document.body.dataset.frame = String(frame);

    const now = performance.now();
    if (game.droppedSparks() > dropped.sparks) dropped = { sparks: game.droppedSparks(), at: now };
    say(pooled.checked && now - dropped.at < 2000 ? "The pool is full: new sparks are dropped until old ones fade." : "");

    period.draws++;
    const seconds = (now - period.start) / 1000;
    if (seconds >= 0.5) {
      show({ fps: period.draws / seconds, rate: (allocations() - period.allocations) / (frame - period.frame) });
      period = newPeriod();
    }
  }
}

try {
  await play(await load());
} catch (error) {
  say("");
  Object.assign(element("error", HTMLElement), { hidden: false, textContent: `The demo stopped: ${error}` });
  throw error;
}
