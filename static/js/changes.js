// Hears that something has changed on the server.

import { one, root } from "./dom.js";
import { longestWait, onRetry, requestFailed, signedOut } from "./server.js";
import { afterPaint, sleep } from "./timing.js";

/** @type {(() => void)[]} */
const hooks = [];

/**
 * Runs hook after each change, and when the reader comes back to the tab.
 * @param {() => void} hook
 */
export function onChange(hook) {
  hooks.push(hook);
}

export function refresh() {
  for (const hook of hooks) hook();
}

const otherTabs = new BroadcastChannel(`turnfold${root}`);
otherTabs.addEventListener("message", refresh);
let listening = new AbortController();

/** @param {AbortSignal} signal */
async function poll(signal) {
  for (let cursor = document.body.dataset.cursor; !signal.aborted; ) {
    try {
      const stop = AbortSignal.any([signal, AbortSignal.timeout(longestWait)]);
      const response = await fetch(`${root}/changes?cursor=${cursor}`, { signal: stop });
      if (response.status === 401) signedOut();
      if (!response.ok) throw new Error(response.statusText);
      cursor = await response.text();
      otherTabs.postMessage(cursor);
      refresh();
    } catch {
      // After a restart, an answer must come at once.
      cursor = "";
      if (signal.aborted) return;
      // The other tabs find out by asking for themselves.
      otherTabs.postMessage(cursor);
      if (!one("#lost")?.textContent) requestFailed();
      await sleep(1000);
    }
  }
}

/**
 * Browsers allow six connections to a host, so one tab polls for all. The tab
 * that was shown last takes over, since timers crawl in a hidden one.
 * @type {(takeOver: boolean) => unknown}
 */
function listen(takeOver) {
  listening.abort();
  const mine = new AbortController();
  listening = mine;
  const run = () => poll(mine.signal);
  if (!navigator.locks) return document.hidden || run();
  return navigator.locks.request(`turnfold${root}`, takeOver ? { steal: true } : { signal: mine.signal }, run).catch(async () => {
    // WebKit refuses a page that it is leaving at once, and asking again with no pause would hang the tab.
    await sleep(100);
    if (!mine.signal.aborted) listen(false);
  });
}

function wake() {
  if (!document.body.dataset.cursor) return;
  refresh();
  listen(!document.hidden);
}

onRetry(refresh);
document.addEventListener("visibilitychange", wake);
addEventListener("pageshow", () => afterPaint(wake));
addEventListener("pagehide", () => listening.abort());

// A guest has no way to wait for changes, and asks now and then.
if (!document.body.dataset.cursor && one("[data-live]")?.dataset.live) setInterval(() => document.hidden || refresh(), 3000);
