/** The fields of a sprite, as in game/main_js.go: x, y, vx, vy, hue, brightness. */
export const spriteFloats = 6;

const hues = 12;
const shades = 4;
const trailFrames = 5;

/**
 * Draws each sprite as a streak. A stroke is costly, so all the streaks of one colour share one.
 * @param {CanvasRenderingContext2D} pen
 * @param {Float32Array} sprites
 */
export function drawSky(pen, sprites) {
  /** @type {Path2D[]} */
  const paths = [];
  for (let i = 0; i < sprites.length; i += spriteFloats) {
    const x = sprites[i], y = sprites[i + 1];
    const colour = step(sprites[i + 4], hues) * shades + step(sprites[i + 5], shades);
    const path = (paths[colour] ??= new Path2D());
    path.moveTo(x, y);
    path.lineTo(x - sprites[i + 2] * trailFrames, y - sprites[i + 3] * trailFrames);
  }
  pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.globalCompositeOperation = "lighter";
  paths.forEach((path, colour) => {
    const hue = (Math.floor(colour / shades) / hues) * 360;
    const brightness = ((colour % shades) + 1) / shades;
    pen.strokeStyle = `hsl(${hue} 100% ${56 + 16 * brightness}% / ${0.15 + 0.85 * brightness})`;
    pen.stroke(path);
  });
}

/**
 * Returns the place in the sky that is shown at a point of the window. The canvas is cropped to fill its box.
 * @param {HTMLCanvasElement} canvas
 * @param {number} clientX
 * @param {number} clientY
 * @returns {[number, number]}
 */
export function placeInSky(canvas, clientX, clientY) {
  const box = canvas.getBoundingClientRect();
  const scale = Math.max(box.width / canvas.width, box.height / canvas.height);
  return [
    canvas.width / 2 + (clientX - box.x - box.width / 2) / scale,
    canvas.height / 2 + (clientY - box.y - box.height / 2) / scale,
  ];
}

/**
 * Returns which of count equal steps from 0 to 1 holds the fraction.
 * @param {number} fraction
 * @param {number} count
 */
function step(fraction, count) {
  return Math.min(Math.floor(fraction * count), count - 1);
}
