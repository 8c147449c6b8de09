/** @typedef {{millis: number, colour: string, collected: boolean}} Sample */

/** How many frames the graph shows. */
export const graphFrames = 570;

const axisWidth = 52;
const markerHeight = 18;

/**
 * Draws a bar for each frame, the newest on the right.
 * @param {CanvasRenderingContext2D} pen
 * @param {Sample[]} samples
 */
export function drawGraph(pen, samples) {
  const { width, height } = fitToPage(pen);
  // One freak frame runs off the top, and does not flatten the rest.
  const sorted = samples.map((sample) => sample.millis).sort((a, b) => a - b);
  const topMillis = Math.max(1, Math.ceil(sorted[Math.floor(sorted.length * 0.98)]));
  const plotHeight = height - markerHeight;
  const barWidth = (width - axisWidth) / graphFrames;

  pen.clearRect(0, 0, width, height);
  pen.font = "13px system-ui, sans-serif";
  pen.textBaseline = "middle";
  for (const fraction of [0.5, 1]) {
    const y = height - fraction * plotHeight;
    pen.fillStyle = "#262d47";
    pen.fillRect(axisWidth, y, width, 1);
    pen.fillStyle = "#929cb8";
    pen.fillText(`${fraction * topMillis} ms`, 0, y);
  }
  samples.forEach(({ millis, colour, collected }, i) => {
    const x = width - (samples.length - i) * barWidth;
    if (collected) {
      pen.fillStyle = "#929cb8";
      pen.fillText("▼", x - 4, markerHeight / 2);
    }
    pen.fillStyle = colour;
    pen.fillRect(x, height, Math.max(barWidth, 1), -Math.max(1, Math.min(millis / topMillis, 1) * plotHeight));
  });
}

/**
 * Makes a unit of the pen one CSS pixel, so that the labels keep their size in any window.
 * @param {CanvasRenderingContext2D} pen
 */
function fitToPage(pen) {
  const { clientWidth: width, clientHeight: height } = pen.canvas;
  const pixels = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (pen.canvas.width !== pixels.width || pen.canvas.height !== pixels.height) Object.assign(pen.canvas, pixels);
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return { width, height };
}
