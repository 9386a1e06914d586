// Carries the reader's spot through reloads, Back, Forward, links, and changes of tab or density.
//
// Each entry of the history has a key, under which the tab remembers its spot. In a chat, the entry's
// address names the spot's turn, so that the server draws the turns around it. In the list, it counts the rows.

import { currentSpot, hold, onMove } from "./anchor.js";
import { all, closest, one } from "./dom.js";
import { showFound } from "./found.js";
import { keepOpen, saveOpened } from "./opened.js";
import { spotInView, trailTo } from "./spot.js";
import { recall, remember } from "./tab-memory.js";
import { coalesced } from "./timing.js";
import { turnList } from "./turns.js";

/** @typedef {import("./spot.js").Spot} Spot */

const newKey = () => Math.random().toString(36).slice(2);

let key = "";
/** The spot that a link led to. The link stays in the address bar until the reader moves on. @type {Spot | undefined} */
let linked;
/** What the server drew this page's turns for. */
const drawnFor = new URLSearchParams(location.search);

/** @param {Spot} spot */
const turnOf = (spot) => /^(?:turn|rewound)-(.+)/.exec(spot.trail[0] ?? "")?.[1];

/** @type {(address: string, spot: Spot) => string} */
function addressAt(address, spot) {
  const url = new URL(address, location.href);
  const turn = turnOf(spot);
  const rows = spot.trail.includes("list") && !spot.edge ? all("#list[data-refresh] [data-session]").length : 0;
  if (rows > 0) url.searchParams.set("shown", String(rows));
  else if (url.searchParams.has("shown")) url.searchParams.delete("shown");
  if (!turn && spot.edge !== "end") return url.href;
  for (const name of ["turn", "step", "q", "end", "restored"]) url.searchParams.delete(name);
  url.searchParams.set(turn ? "turn" : "end", turn ?? "1");
  url.hash = "";
  return url.href;
}

function store() {
  const spot = currentSpot();
  remember(`spot ${key}`, spot);
  remember(`last spot ${location.pathname}`, spot);
  saveOpened();
  return spot;
}

function save() {
  const spot = store();
  const address = spot === linked ? location.href : addressAt(location.href, spot);
  if (address !== location.href || history.state?.key !== key) history.replaceState({ key }, "", address);
}

/**
 * The spot that an address names by its fragment or its query, if this page has it or its turn.
 * @param {URL | Location} url
 * @returns {Spot | undefined}
 */
function spotNamedBy(url) {
  const query = new URLSearchParams(url.search);
  const turn = turnList && document.getElementById(`turn-${query.get("turn")}`);
  if (turn) return { trail: query.has("step") ? [turn.id, `step-${query.get("turn")}-${query.get("step")}`] : [turn.id] };
  const id = url.hash.slice(1);
  const element = document.getElementById(id);
  // A long list says how the ids start that it has yet to load.
  const list = element ? undefined : all("[data-holds]").find((holder) => id.startsWith(holder.dataset.holds ?? ""));
  if (list) return { trail: [...trailTo(list), id] };
  return element?.closest("main") && !element.closest("header, #filters") ? { trail: trailTo(element) } : undefined;
}

/** @param {Spot} spot */
function followLink(spot) {
  linked = { ...spot, open: true };
  hold(linked);
}

/** @param {Spot} spot */
function returnTo(spot) {
  const turn = turnOf(spot);
  const elsewhere = turn
    ? !document.getElementById(`turn-${turn}`) && drawnFor.get("turn") !== turn
    : spot.edge === "end" && one('#turns > [data-more="later"]') && !drawnFor.has("end");
  hold(spot);
  if (!elsewhere) return;
  history.replaceState({ key }, "", addressAt(location.href, spot));
  location.reload();
}

/** @param {Spot | null} resumed where the reader was when they last left this page by one of its tabs */
function arrive(resumed) {
  key = history.state?.key ?? newKey();
  const known = recall(`spot ${key}`) ?? resumed;
  const named = spotNamedBy(location);
  if (named && !known) followLink(named);
  const step = named && document.getElementById(named.trail.at(-1) ?? "");
  const query = new URLSearchParams(location.search).get("q");
  if (step && !known) keepOpen(step);
  if (step && query) showFound(step, query);
  if (known) returnTo(known);
  else if (!named) hold(turnList && "atEnd" in turnList.dataset ? { trail: [], edge: "end" } : spotInView());
  // An address needs no change for the spot that it leads to anyway.
  if (currentSpot().edge !== "end" && (!known || known.top === undefined)) linked = currentSpot();
  history.replaceState({ key }, "");
}

const resuming = recall("resuming") === location.pathname;
remember("resuming", null);
arrive(resuming ? recall(`last spot ${location.pathname}`) : null);

// Safari refuses more than a hundred changes of address in half a minute.
const saveSoon = coalesced(async () => save(), 350);
onMove(saveSoon);
saveSoon();
addEventListener("pagehide", store);
document.addEventListener("visibilitychange", store);
addEventListener("popstate", () => {
  store();
  arrive(null);
});

document.addEventListener("click", (event) => {
  const link = closest(event, "a[href]");
  const inThisTab = !event.ctrlKey && !event.metaKey && !event.shiftKey && !event.altKey;
  if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented || link.target || link.origin !== location.origin) return;
  save();
  if (link.matches("#tabs a, .density a, [data-resume]")) {
    const last = recall(`last spot ${link.pathname}`);
    if (last) link.href = addressAt(link.href, last);
    if (inThisTab) remember("resuming", link.pathname);
    return;
  }
  const spot = inThisTab && link.hash && !link.matches(".skip") && link.pathname === location.pathname && spotNamedBy(new URL(link.href));
  if (!spot || new URLSearchParams(link.search).has("q")) return;
  event.preventDefault();
  key = newKey();
  history.pushState({ key }, "", link.href);
  followLink(spot);
  if (!link.closest("#turns")) document.getElementById(spot.trail[0] ?? "")?.focus({ preventScroll: true });
});
