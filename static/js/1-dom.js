// The files in this folder are joined in order and share one scope.

document.documentElement.classList.add("scripted");

/** The path that a proxy serves turnfold under. */
const root = document.body.dataset.root ?? "";

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => [.../** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll(selector))];

/** @type {(selector: string, within?: ParentNode) => HTMLElement | null} */
const one = (selector, within = document) => within.querySelector(selector);

/** @type {(event: Event, selector: string) => HTMLElement | null} */
const closest = (event, selector) => (event.target instanceof Element ? event.target.closest(selector) : null);

/** @type {(milliseconds: number) => Promise<void>} */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @type {(() => void)[]} */
const changeHooks = [];

/**
 * Runs hook now, and whenever part of the page has been replaced.
 * @param {() => void} hook
 */
function onContent(hook) {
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
function morph(target, html, swap) {
  return htmx.swap({ target, text: html, swap: `${swap} ignoreTitle:true`, sourceElement: document.body });
}

/**
 * Fetches a fragment. It is null if nothing has changed or the server cannot be reached.
 * @param {string} url
 * @param {() => void} [ifGone] runs if there is nothing at that address
 */
async function fragment(url, ifGone) {
  try {
    const response = await fetch(url, { headers: { "HX-Request": "true" } });
    if (response.status === 404) ifGone?.();
    return response.status === 200 ? await response.text() : null;
  } catch {
    return null;
  }
}

/**
 * Wraps task so that calls made while it runs or rests become one more run.
 * @param {() => Promise<unknown>} task
 * @param {number} rest milliseconds
 */
function coalesced(task, rest) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await task();
        await sleep(rest);
      }
    } finally {
      running = false;
    }
  };
}

let toastTimer = 0;

/** @param {string} message */
function toast(message) {
  const box = one("#toast");
  if (!box) return;
  box.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ""), 6000);
}
