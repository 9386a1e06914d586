// Keyboard shortcuts. The dialog #keys lists them.

import { show } from "./anchor.js";
import { all, closest, one } from "./dom.js";
import { header, showWholeHeader } from "./header.js";
import { focusOutline } from "./outline.js";
import { belowLine } from "./spot.js";
import { currentTurn, turnList, turns } from "./turns.js";

/** @param {HTMLElement | undefined} element */
function goTo(element) {
  if (!element?.matches("article")) return element?.focus();
  element.focus({ preventScroll: true });
  show(element);
}

/** @param {1 | -1} direction */
function move(direction) {
  const items = turnList ? turns() : all("main a.entry, main a.hit");
  const current = turnList ? currentTurn() : items.find((item) => item === document.activeElement);
  goTo(items[current ? Math.max(items.indexOf(current) + direction, 0) : 0]);
}

function toggleFolds() {
  const turn = currentTurn();
  const folds = turn ? all(":scope > [data-fold], :scope > [data-lazy] > [data-fold]", turn) : [];
  const open = folds.some((fold) => !fold.hasAttribute("open"));
  for (const fold of folds) fold.toggleAttribute("open", open);
}

/** @param {string} id */
function focusField(id) {
  const field = document.getElementById(id);
  if (!(field instanceof HTMLInputElement)) return;
  field.focus({ preventScroll: header !== null });
  field.select();
}

/** The chat is entered where it is being read, and not at the first turn that happens to be loaded. */
function enterChat() {
  const inView = all("a, summary, button", currentTurn()).find((stop) => stop.checkVisibility() && belowLine(stop) >= 0);
  (inView && inView.getBoundingClientRect().bottom < innerHeight ? inView : currentTurn())?.focus({ preventScroll: true });
}

/** @param {EventTarget | null} target */
function isLastBeforeChat(target) {
  const stops = all(":is(header, #rail) :is(a, button, input, summary)").filter((stop) => stop.tabIndex >= 0 && stop.checkVisibility());
  return turnList !== null && target === stops.at(-1);
}

/** @param {string} rel */
function goToNeighbour(rel) {
  const link = one(`link[rel="${rel}"]`);
  if (link instanceof HTMLLinkElement) location.assign(link.href);
}

/**
 * The link that Home or End stands for, where the browser would stop at the end of what is loaded.
 * @param {KeyboardEvent} event
 */
function linkToEnd(event) {
  const side = { Home: "earlier", End: "later" }[event.key];
  if (!side || event.shiftKey || closest(event, "input, textarea, select, #rail, .side, dialog")) return null;
  return one(`#turns > [data-more="${side}"]`) && one(`#rail [data-key="${event.key}"]`);
}

function showHelp() {
  const help = one("#keys");
  if (!(help instanceof HTMLDialogElement)) return;
  if (help.open) help.close();
  else help.showModal();
}

/** @type {Record<string, () => void>} */
const shortcuts = {
  j: () => move(1),
  k: () => move(-1),
  o: toggleFolds,
  "/": () => focusField("search"),
  f: () => focusField("find"),
  t: focusOutline,
  h: () => one("#tabs [aria-current]")?.focus({ preventScroll: true }),
  "[": () => goToNeighbour("prev"),
  "]": () => goToNeighbour("next"),
  "?": showHelp,
};

document.addEventListener("keydown", (event) => {
  const search = closest(event, "form.search") ?? (closest(event, "#results") && one("form.search"));
  // Some keyboards need AltGr or Option for brackets.
  const modified = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && /^\w$/.test(event.key));
  if (event.key === "Tab" && !event.shiftKey && isLastBeforeChat(event.target)) {
    event.preventDefault();
    enterChat();
  } else if (event.key === "Escape") {
    showWholeHeader(false);
    for (const menu of all(".menu[open]")) menu.removeAttribute("open");
    if (search && document.activeElement instanceof HTMLElement) document.activeElement.blur();
  } else if (search && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
    event.preventDefault();
    const stops = [...all('input[type="search"], .popup a', search), ...all("#results a:not(.filter-bar a)")];
    goTo(stops[stops.findIndex((stop) => stop === document.activeElement) + (event.key === "ArrowDown" ? 1 : -1)]);
  } else if (linkToEnd(event)) {
    event.preventDefault();
    linkToEnd(event)?.click();
  } else if (!modified && Object.hasOwn(shortcuts, event.key) && !closest(event, "input, textarea, select")) {
    event.preventDefault();
    shortcuts[event.key]?.();
  }
});

one(".skip")?.addEventListener("click", (event) => {
  if (!turnList) return;
  event.preventDefault();
  enterChat();
});
