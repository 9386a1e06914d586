// The header that stays in view. On a phone it shrinks to the title and the tabs, and a button brings back the rest.

import { closest, one } from "./dom.js";

export const header = one("header.top.sticky");

let stuckHeight = 0;

/** How far down the window the content starts to show. */
export const readingLine = () => stuckHeight;

/** @param {HTMLElement} element */
function measure(element) {
  const kept = (one(".titled", element)?.offsetHeight ?? 0) + (one("#tabs", element)?.offsetHeight ?? 0);
  const height = element.offsetHeight;
  stuckHeight = one("#unfold", element)?.offsetParent ? kept + 1 : height;
  const page = document.documentElement;
  // Setting it styles the whole page again, even to the value that it has.
  if (getComputedStyle(page).getPropertyValue("--header") !== `${stuckHeight}px`) page.style.setProperty("--header", `${stuckHeight}px`);
  element.style.setProperty("--tucked", `${height - stuckHeight}px`);
}

/** @param {boolean} whole */
export function showWholeHeader(whole) {
  one("#unfold")?.setAttribute("aria-expanded", String(whole));
}

if (header) {
  measure(header);
  new ResizeObserver(() => measure(header)).observe(header);
  document.addEventListener("click", (event) => {
    const button = closest(event, "#unfold");
    if (button || closest(event, "#show-rail") || !closest(event, "header")) showWholeHeader(button?.ariaExpanded === "false");
  });
}
