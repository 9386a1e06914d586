// Files changed: opening files, and following a running session.

import { onChange } from "./changes.js";
import { morphParts, onContent } from "./content.js";
import { all, closest, one } from "./dom.js";
import { sessionGone } from "./ended.js";
import { expire } from "./lazy.js";
import { fragment } from "./server.js";
import { coalesced } from "./timing.js";

const changedFiles = one("#files");

const updateFiles = coalesced(async () => {
  if (!changedFiles || (!changedFiles.dataset.live && changedFiles.dataset.revision)) return;
  const url = `${changedFiles.dataset.url}?revision=${changedFiles.dataset.revision}`;
  const html = await fragment(url, sessionGone);
  if (!html) return;
  const marks = new Map(all(".file").map((file) => [file.id, file.dataset.mark]));
  await morphParts(html);
  for (const file of all(".file")) if (marks.get(file.id) !== file.dataset.mark) expire(file);
  for (const part of all("#file-list > .later, #file-tree")) expire(part);
}, 250);

if (changedFiles) {
  onChange(updateFiles);
  // The sizes of a very long session come after its page.
  if (!changedFiles.dataset.revision) updateFiles();

  /** The files that "Expand all" has reached. Those that load later join them. @type {WeakSet<Element> | undefined} */
  let expanded;
  onContent(() => {
    for (const file of expanded ? all("#file-list > .later .file") : []) {
      if (!expanded?.has(file)) file.toggleAttribute("open", true);
      expanded?.add(file);
    }
  });

  document.addEventListener("click", (event) => {
    const expand = closest(event, "[data-expand]");
    if (!expand) return;
    event.preventDefault();
    expanded = expand.dataset.expand === "all" ? new WeakSet(all(".file")) : undefined;
    for (const file of all(".file")) file.toggleAttribute("open", expanded !== undefined);
  });
}
