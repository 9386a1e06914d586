// Brings the turns of a session up to date.

import { followIfAtEnd } from "./anchor.js";
import { onChange, refresh } from "./changes.js";
import { morph } from "./content.js";
import { all, one } from "./dom.js";
import { sessionGone } from "./ended.js";
import { expire, unsettle } from "./lazy.js";
import { reloadOutline } from "./outline.js";
import { fragment } from "./server.js";
import { coalesced } from "./timing.js";
import { turnList } from "./turns.js";

/** @param {Element} element */
const position = (element) => Number(element.getAttribute("data-n"));

/** The revision that the page was at when it asked for turns which have come since. They may be as old as that. */
let oldestLoaded = Infinity;

const updateSession = coalesced(async () => {
  if (!turnList?.dataset.live) return;
  const url = new URL(turnList.dataset.live, location.href);
  const later = one(':scope > [data-more="later"]', turnList);
  const loaded = all(":scope > article, :scope > .rewound > article", turnList).map(position);
  url.searchParams.set("revision", String(Math.min(Number(turnList.dataset.revision), oldestLoaded)));
  oldestLoaded = Infinity;
  url.searchParams.set("from", String(loaded[0] ?? 0));
  if (later) url.searchParams.set("until", String((loaded.at(-1) ?? 0) + 1));
  if ("settlesIn" in turnList.dataset) url.searchParams.set("live", "1");
  const html = await fragment(url.href, sessionGone);
  const update = html && one("[data-update]", new DOMParser().parseFromString(html, "text/html"));
  if (update) await applyUpdate(turnList, update);
}, 30);

/** @type {(list: HTMLElement, update: HTMLElement) => Promise<void>} */
async function applyUpdate(list, update) {
  const fresh = all(":scope > [data-turns] > *", update);
  if (fresh.length > 0) followIfAtEnd();
  const from = Number(update.dataset.from);
  const until = update.dataset.until ? Number(update.dataset.until) : Infinity;
  if (list.dataset.edition !== update.dataset.edition) unsettle();
  const ids = new Set(fresh.map((item) => item.id));
  for (const old of all(":scope > [data-n]", list)) {
    if (position(old) >= from && position(old) < until && !ids.has(old.id)) old.remove();
  }
  for (const item of [...all(":scope > [id]", update), ...fresh]) {
    const old = item.id ? document.getElementById(item.id) : null;
    const siblings = all(':scope > [data-n], :scope > [data-more="later"]', list);
    const next = siblings.find((other) => "more" in other.dataset || position(other) > position(item));
    if (old && (old.parentElement === list || !("n" in item.dataset))) {
      await morph(old, item.outerHTML, "outerMorph");
      expire(old);
    } else await morph(next ?? list, item.outerHTML, next ? "beforebegin" : "beforeend");
  }
  for (const subagent of all("[data-subagent]", list)) expire(subagent);
  for (const call of all("[data-lazy]:has(> [data-body] > [data-awaits-subagent])", list)) {
    unsettle(call);
    expire(call.parentElement ?? call);
  }
  document.title = update.dataset.title ?? document.title;
  list.dataset.revision = update.dataset.revision;
  list.dataset.edition = update.dataset.edition;
  if (update.dataset.settlesIn) list.dataset.settlesIn = update.dataset.settlesIn;
  else delete list.dataset.settlesIn;
  awaitSettling();
  reloadOutline();
}

let settleTimer = 0;

/** A session goes quiet by the clock alone, which changes nothing in the store. */
function awaitSettling() {
  clearTimeout(settleTimer);
  const left = turnList?.dataset.settlesIn;
  if (left) settleTimer = setTimeout(refresh, Math.min(Number(left), 600_000) + 200);
}

awaitSettling();
onChange(updateSession);

turnList?.addEventListener("htmx:before:request", (event) => {
  const { target, detail } = /** @type {CustomEvent} */ (event);
  if (target instanceof Element && target.matches("#turns > [data-more]")) detail.ctx.askedAt = Number(turnList?.dataset.revision);
});
document.addEventListener("htmx:after:swap", (event) => {
  const { askedAt } = /** @type {CustomEvent} */ (event).detail.ctx;
  if (askedAt === undefined) return;
  oldestLoaded = Math.min(oldestLoaded, askedAt);
  updateSession();
});
