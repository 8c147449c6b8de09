const frameMillis = 1000 / 60;

/** After a longer stall, as in a hidden tab, the game goes on from where it was. */
const mostToCatchUp = 4;

/**
 * Returns a function that says how many frames to play at each refresh of the screen,
 * so that the game runs at 60 a second on any screen.
 * @returns {(now: number) => number}
 */
export function newClock() {
  /** @type {number | undefined} */
  let nextFrameAt;
  return (now) => {
    // A quarter of a frame early, so that at 60 or 120 Hz jitter cannot move a frame to another refresh.
    nextFrameAt ??= now - frameMillis / 4;
    const due = Math.floor((now - nextFrameAt) / frameMillis) + 1;
    nextFrameAt += due * frameMillis;
    return Math.min(due, mostToCatchUp);
  };
}
