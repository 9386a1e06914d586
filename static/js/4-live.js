// Brings the page up to date when the store changes.

/** @param {Element} element */
const position = (element) => Number(element.getAttribute("data-n"));

const updateSession = coalesced(async () => {
  if (!turnList?.dataset.live) return;
  const url = new URL(turnList.dataset.live, location.href);
  const later = one(':scope > [data-more="later"]', turnList);
  const loaded = all(":scope > article, :scope > .rewound > article", turnList).map(position);
  url.searchParams.set("revision", turnList.dataset.revision ?? "");
  url.searchParams.set("from", String(loaded[0] ?? 0));
  if (later) url.searchParams.set("until", String((loaded.at(-1) ?? 0) + 1));
  if ("settlesIn" in turnList.dataset) url.searchParams.set("live", "1");
  const html = await fragment(url.href, document.body.dataset.cursor ? leaveForgotten : linkEnded);
  const update = html && one("[data-update]", new DOMParser().parseFromString(html, "text/html"));
  if (update) await applyUpdate(turnList, update);
}, 30);

/** @type {(list: HTMLElement, update: HTMLElement) => Promise<void>} */
async function applyUpdate(list, update) {
  const following = atEnd() && !one(':scope > [data-more="later"]', list) && (getSelection()?.isCollapsed ?? true);
  const fresh = all(":scope > [data-turns] > *", update);
  const from = Number(update.dataset.from);
  const until = update.dataset.until ? Number(update.dataset.until) : Infinity;
  if (list.dataset.edition !== update.dataset.edition) settled = new WeakSet();
  const ids = new Set(fresh.map((item) => item.id));
  for (const old of all(":scope > [data-n]", list)) {
    if (position(old) >= from && position(old) < until && !ids.has(old.id)) old.remove();
  }
  for (const item of [...all(":scope > [id]", update), ...fresh]) {
    const old = item.id ? document.getElementById(item.id) : null;
    const next = all(':scope > [data-n], :scope > [data-more="later"]', list).find((other) => "more" in other.dataset || position(other) > position(item));
    if (old && (old.parentElement === list || !("n" in item.dataset))) {
      await morph(old, item.outerHTML, "outerMorph");
      expire(old);
    } else await morph(next ?? list, item.outerHTML, next ? "beforebegin" : "beforeend");
  }
  for (const subagent of all("[data-subagent]", list)) expire(subagent);
  for (const call of all("[data-lazy]:has(> [data-body] > [data-awaits-subagent])", list)) {
    settled.delete(call);
    expire(call.parentElement ?? call);
  }
  document.title = update.dataset.title ?? document.title;
  list.dataset.revision = update.dataset.revision;
  list.dataset.edition = update.dataset.edition;
  if (update.dataset.settlesIn) list.dataset.settlesIn = update.dataset.settlesIn;
  else delete list.dataset.settlesIn;
  awaitSettling();
  reloadOutline();
  if (following && fresh.length > 0) follow();
}

/** Stays at the end while the folds that just changed load, unless the reader scrolls up. */
function follow() {
  scrollToEnd();
  let reached = scrollY;
  const growth = new ResizeObserver(() => {
    if (scrollY < reached) return;
    scrollToEnd();
    reached = scrollY;
  });
  growth.observe(document.body);
  setTimeout(() => growth.disconnect(), 300);
}

let settleTimer = 0;

/** A session goes quiet by the clock alone, which changes nothing in the store. */
function awaitSettling() {
  clearTimeout(settleTimer);
  const left = turnList?.dataset.settlesIn;
  if (left) settleTimer = setTimeout(refresh, Math.min(Number(left), 600_000) + 200);
}

const updateLists = coalesced(async () => {
  for (const list of all("[data-refresh]")) {
    const url = new URL(list.dataset.refresh ?? "", location.href);
    url.searchParams.set("shown", String(all("[data-session]", list).length));
    const html = await fragment(url.href);
    if (html !== null) await morph(list, html, "innerMorph");
  }
}, 250);

function refresh() {
  updateSession();
  updateFiles();
  updateLists();
}

const otherTabs = new BroadcastChannel(`turnfold${root}`);
otherTabs.addEventListener("message", refresh);
let listening = new AbortController();

/** @param {AbortSignal} signal */
async function poll(signal) {
  for (let cursor = document.body.dataset.cursor; !signal.aborted; ) {
    try {
      const response = await fetch(`${root}/changes?cursor=${cursor}`, { signal });
      if (!response.ok) throw new Error(response.statusText);
      cursor = await response.text();
      otherTabs.postMessage(cursor);
      refresh();
    } catch {
      // After a restart, an answer must come at once.
      cursor = "";
      await sleep(signal.aborted ? 0 : 1000);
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
  return navigator.locks.request(`turnfold${root}`, takeOver ? { steal: true } : { signal: mine.signal }, run).catch(() => {
    if (!mine.signal.aborted) listen(false);
  });
}

function wake() {
  if (!document.body.dataset.cursor) return;
  refresh();
  listen(!document.hidden);
}

document.addEventListener("visibilitychange", wake);
addEventListener("pageshow", wake);
addEventListener("pagehide", () => listening.abort());
awaitSettling();

/** A session that was forgotten must not stay on the screen. */
function leaveForgotten() {
  location.reload();
}

/** Stops following a link that has expired or been revoked, and says so where the reader is. */
function linkEnded() {
  const followed = one("[data-live]");
  if (!followed?.dataset.live) return;
  delete followed.dataset.live;
  for (const status of all(".status:has(.dot.running)", followed)) status.remove();
  const textContent = "This link has expired or been revoked. What you see is no longer updated.";
  one("main")?.append(Object.assign(document.createElement("p"), { id: "ended", className: "notice", role: "alert", textContent }));
}

// A guest has no way to wait for changes, and asks now and then.
if (!document.body.dataset.cursor && one("[data-live]")?.dataset.live) setInterval(() => document.hidden || refresh(), 3000);
