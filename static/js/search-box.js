// Back brings back the search that the reader left the page by.

import { closest, one } from "./dom.js";
import { recall, remember } from "./tab-memory.js";

const entry = () => `search ${history.state?.key}`;

/** @param {Element | null | undefined} form */
function keepSearch(form) {
  const field = form?.querySelector('input[type="search"]');
  if (field instanceof HTMLInputElement && form?.querySelector(".popup")) remember(entry(), { id: field.id, words: field.value });
}

// This comes before a link within the page starts a new entry of the history.
document.addEventListener("click", (event) => keepSearch(closest(event, "form.search .popup a")?.closest("form")), true);

function restoreSearch() {
  const left = recall(entry());
  const field = left?.id && one(`#${left.id}`);
  if (!(field instanceof HTMLInputElement)) return;
  remember(entry(), null);
  field.value = left.words;
  field.focus({ preventScroll: true });
  // A page from the cache can be shown before htmx has looked at it.
  htmx.process(field);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

addEventListener("pageshow", restoreSearch);
addEventListener("popstate", restoreSearch);
