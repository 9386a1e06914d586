// Replacing parts of the page, and hearing of it.

/** @type {(() => void)[]} */
const changeHooks = [];

/**
 * Runs hook now, and whenever part of the page has been replaced.
 * @param {() => void} hook
 */
export function onContent(hook) {
  changeHooks.push(hook);
  hook();
}

function contentChanged() {
  for (const hook of changeHooks) hook();
}
document.addEventListener("htmx:after:swap", contentChanged);

/**
 * Changes target to match html. What is the same stays, with its selection and open folds.
 * @param {Element} target
 * @param {string} html
 * @param {"innerMorph" | "outerMorph" | "beforebegin" | "beforeend"} swap
 */
export function morph(target, html, swap) {
  return htmx.swap({ target, text: html, swap: `${swap} ignoreTitle:true`, sourceElement: document.body });
}

/**
 * Morphs each element of html into the one with its id.
 * @param {string} html
 */
export async function morphParts(html) {
  for (const part of new DOMParser().parseFromString(html, "text/html").querySelectorAll("body > [id]")) {
    const old = document.getElementById(part.id);
    if (old) await morph(old, part.outerHTML, "outerMorph");
  }
}

/**
 * Calls redraw whenever a live update changes the text in element.
 * @type {(element: Element, redraw: () => void) => void}
 */
export function onTextChange(element, redraw) {
  new MutationObserver(redraw).observe(element, { subtree: true, childList: true, characterData: true });
}
