// Draws each [data-refresh] list again when something changes.

import { onChange } from "./changes.js";
import { morph } from "./content.js";
import { all, one } from "./dom.js";
import { fragment } from "./server.js";
import { coalesced } from "./timing.js";

/**
 * Queued rows move away as they are read, so they stay as they are while the reader is among them.
 * @param {Element} list
 */
const isAmongQueued = (list) => (one("#queued", list)?.getBoundingClientRect().top ?? 0) < 0 && one("#progress progress") !== null;

/**
 * A page that is on its way would repeat rows of a list that was drawn meanwhile.
 * @param {Element} list
 */
const isLoading = (list) => one("[data-more][data-loaded]", list) !== null;

const updateLists = coalesced(async () => {
  for (const list of all("[data-refresh]")) {
    if (isAmongQueued(list)) continue;
    const url = new URL(list.dataset.refresh ?? "", location.href);
    const rows = () => all("[data-session]", list).length;
    const shown = rows();
    url.searchParams.set("shown", String(shown));
    const html = isLoading(list) ? undefined : await fragment(url.href);
    // An answer would take away the rows that have loaded in the meantime.
    if (html === undefined || isLoading(list) || rows() !== shown) updateLists();
    else if (html !== null) await morph(list, html, "innerMorph");
  }
}, 250);

onChange(updateLists);
