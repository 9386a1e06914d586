// Waiting, and not doing a thing too often.

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Wraps task so that calls made while it runs or rests become one more run.
 * @param {() => Promise<unknown>} task
 * @param {number} rest milliseconds
 */
export function coalesced(task, rest) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await task();
        await sleep(rest);
      }
    } finally {
      running = false;
    }
  };
}

/** A frame's callbacks run well before it is on the screen. A page that never reports a paint is not waited for long. */
const painted = new Promise((resolve) => {
  new PerformanceObserver(resolve).observe({ type: "paint", buffered: true });
  setTimeout(resolve, 300);
});

/**
 * Runs task once the page has been drawn, so that the reader does not wait for it. A hidden page is never drawn.
 * @param {() => void} task
 */
export function afterPaint(task) {
  if (document.hidden) task();
  else painted.then(task);
}
