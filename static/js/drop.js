// Files that are dropped on the page, or chosen in its form.

import { one, root } from "./dom.js";

/** @type {(name: string, text: string, className: string) => HTMLElement} */
function dropRow(name, text, className) {
  const row = document.createElement("li");
  row.append(Object.assign(document.createElement("b"), { textContent: name }));
  row.append(Object.assign(document.createElement("p"), { textContent: text, className }));
  return row;
}

/**
 * Sends a file, and puts the server's report in the place of its row.
 * @param {File} file
 * @param {HTMLElement} row
 * @param {boolean} bringBack
 */
async function sendFile(file, row, bringBack) {
  const body = new FormData();
  body.set("file", file);
  let report;
  try {
    const address = `${root}/import?report=1${bringBack ? "&bring-back=1" : ""}`;
    const response = await fetch(address, { method: "POST", body, headers: { "HX-Request": "true" } });
    const answer = new DOMParser().parseFromString(await response.text(), "text/html").body;
    report = one("li", answer) ?? dropRow(file.name, answer.textContent ?? "", "failure");
  } catch {
    const serverAnswers = await fetch(`${root}/healthz`).then((response) => response.ok, () => false);
    const cause = serverAnswers ? "It could not be sent. It may be a folder, or too large." : "turnfold is not running.";
    report = dropRow(file.name, cause, "failure");
  }
  row.replaceWith(report);
  const button = one("[data-bring-back]", report);
  button?.addEventListener("click", () => openFiles([file], [report], true), { once: true });
  return report;
}

/** Leaving the page would cut off the files that are still on their way. */
let filesUnderWay = 0;

/**
 * Opens a lone session at once. Anything more, or less, is reported.
 * @param {File[]} files
 * @param {HTMLElement[]} earlierRows the reports to replace, when files are sent again
 * @param {boolean} bringBack
 */
async function openFiles(files, earlierRows = [], bringBack = false) {
  const dialog = one("#dropped");
  const list = one("#dropped ul");
  if (!(dialog instanceof HTMLDialogElement) || !list || files.length === 0) return;
  if (!dialog.open && filesUnderWay === 0) list.replaceChildren();
  const rows = files.map((file, i) => {
    const row = dropRow(file.name, "Opening…", "meta");
    if (earlierRows[i]) earlierRows[i].replaceWith(row);
    else list.append(row);
    return row;
  });
  const show = () => dialog.open || dialog.showModal();
  // A small file is open before anyone could read the report.
  const showing = setTimeout(show, 300);
  filesUnderWay += files.length;
  for (const [i, file] of files.entries()) {
    const row = rows[i];
    if (row) await sendFile(file, row, bringBack);
    filesUnderWay--;
  }
  clearTimeout(showing);
  const address = list.children.length === 1 && one("li", list)?.dataset.opens;
  if (!address) return void show();
  dialog.close();
  location.assign(address);
}

if (document.body.dataset.cursor) {
  addEventListener("beforeunload", (event) => filesUnderWay > 0 && event.preventDefault());
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    document.body.classList.remove("dropping");
    if (files.length > 0) event.preventDefault();
    openFiles(files);
  });
  const chooser = one("#upload input");
  if (chooser instanceof HTMLInputElement) {
    chooser.multiple = true;
    chooser.addEventListener("change", () => {
      const files = [...(chooser.files ?? [])];
      chooser.value = "";
      openFiles(files);
    });
  }
}
