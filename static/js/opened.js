// Remembers what the reader has opened, closed or expanded on this page, and does it again to whatever is drawn afresh.

import { all, closest, one } from "./dom.js";
import { stepsIn } from "./seek.js";
import { recall, remember } from "./tab-memory.js";

/** @typedef {{first: number, last: number, open: boolean}} Choice */

const memory = `opened ${location.pathname}`;
const density = one(".density [aria-current]")?.textContent;
/** @type {{density?: string, choices: [string, Choice[]][], whole: string[]} | null} */
const earlier = recall(memory);
const choices = new Map(earlier?.choices);
/** The ids of the elements whose long text is shown in full. */
const whole = new Set(earlier?.whole);

// Whoever asks for Everything wants to see even what they closed before.
if (earlier?.density !== density) for (const [name, list] of choices) choices.set(name, list.filter((choice) => choice.open));

const foldable = "details[id]:not(header *)";

/**
 * A fold is known by its turn and its steps, since each density folds those in its own way.
 * @param {HTMLElement} details
 */
function choicesAbout(details) {
  const isFold = "fold" in details.dataset;
  const name = (isFold && details.closest("article")?.id) || details.id;
  const { first, last } = isFold ? stepsIn(details) : { first: 0, last: 0 };
  /** @param {Choice} choice */
  const concernsIt = (choice) => choice.first <= last && first <= choice.last;
  return { name, first, last, list: choices.get(name) ?? [], concernsIt };
}

/** @param {HTMLElement} details */
function noteChoice(details) {
  const { name, first, last, list, concernsIt } = choicesAbout(details);
  choices.set(name, [...list.filter((choice) => !concernsIt(choice)), { first, last, open: details.hasAttribute("open") }]);
}

/** @type {WeakSet<Element>} */
const seen = new WeakSet();

/**
 * A step's body has an id of its own only when it loads by itself, which can differ after a reload.
 * @param {Element} element
 */
const ownerOf = (element) => element.closest("[id]")?.id.replace(/^body-/, "step-") ?? "";

function repeatChoices() {
  for (const details of all(foldable)) {
    if (seen.has(details)) continue;
    seen.add(details);
    const { list, concernsIt } = choicesAbout(details);
    const made = list.filter(concernsIt);
    if (made.length > 0) details.toggleAttribute("open", made.some((choice) => choice.open));
  }
  watcher.takeRecords();
  for (const body of all("[data-whole]")) whole.add(ownerOf(body));
  for (const link of all("a.gap[hx-get]")) {
    if (seen.has(link) || !whole.has(ownerOf(link))) continue;
    seen.add(link);
    htmx.process(link);
    // Not a bubbling click, which would count as the reader's.
    htmx.trigger(link, "expand", {}, false);
  }
}

const watcher = new MutationObserver((changes) => {
  for (const { type, target } of changes) {
    if (type === "attributes" && target instanceof HTMLElement && target.matches(foldable)) noteChoice(target);
  }
  if (changes.some((change) => change.type === "childList")) repeatChoices();
});

/**
 * Counts a step that a link has opened, and what holds it, as opened by the reader.
 * @param {HTMLElement} step
 */
export function keepOpen(step) {
  for (const details of all(`${foldable}[open]`)) if (details.contains(step)) noteChoice(details);
}

export function saveOpened() {
  if (choices.size + whole.size > 0) remember(memory, { density, choices: [...choices], whole: [...whole] });
}

watcher.observe(one("main") ?? document.body, { subtree: true, childList: true, attributeFilter: ["open"] });
repeatChoices();

document.addEventListener(
  "click",
  (event) => {
    const link = closest(event, "a.gap[hx-get]");
    if (!link) return;
    seen.add(link);
    whole.add(ownerOf(link));
  },
  true,
);

// What was expanded loads whole at once, with no short form in between.
document.addEventListener("htmx:before:request", (event) => {
  const { target, detail } = /** @type {CustomEvent} */ (event);
  if (!(target instanceof Element) || !target.matches("[data-lazy][id]") || !whole.has(ownerOf(target))) return;
  const url = new URL(detail.ctx.request.action, location.href);
  url.searchParams.set("whole", "1");
  detail.ctx.request.action = url.href;
});
