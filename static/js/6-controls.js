// Copy buttons, times and forms.

/**
 * A page that came over plain HTTP from another machine has no navigator.clipboard.
 * @type {(text: string, button: HTMLElement) => void}
 */
function copyBySelection(text, button) {
  const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  Object.assign(field.style, { position: "fixed", top: "0", opacity: "0" });
  button.after(field);
  field.focus({ preventScroll: true });
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  button.focus({ preventScroll: true });
  if (!copied) throw new Error("refused");
}

/** @param {HTMLElement} button */
async function copy(button) {
  const url = button.dataset.copy;
  const shownText = (button.parentElement && one("pre", button.parentElement)?.textContent) ?? "";
  const text = url ? fetch(url).then((response) => (response.ok ? response.text() : Promise.reject(new Error(response.statusText)))) : Promise.resolve(shownText);
  try {
    // Safari allows the write only if it starts before the text has arrived.
    const blob = () => text.then((value) => new Blob([value], { type: "text/plain" }));
    if (navigator.clipboard) await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob() })]);
    else copyBySelection(await text, button);
    button.classList.add("copied");
    setTimeout(() => button.classList.remove("copied"), 1500);
  } catch {
    toast("The browser did not allow copying. Select the text instead.");
  }
}

document.addEventListener("click", (event) => {
  const button = closest(event, "[data-copy]");
  if (button) copy(button);
  for (const menu of all(".menu[open]")) if (menu !== closest(event, ".menu")) menu.removeAttribute("open");
});

const months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/**
 * Matches Clock.stamp on the server.
 * @type {(time: Date, clockOnly: boolean) => string}
 */
function formatTime(time, clockOnly) {
  const now = new Date();
  const clock = [time.getHours(), time.getMinutes()].map((part) => String(part).padStart(2, "0")).join(":");
  if (clockOnly || time.toDateString() === now.toDateString()) return clock;
  return `${months[time.getMonth()]} ${time.getDate()}${time.getFullYear() === now.getFullYear() ? "" : ` ${time.getFullYear()}`}, ${clock}`;
}

onContent(() => {
  for (const element of all("time[datetime]")) {
    const text = formatTime(new Date(element.getAttribute("datetime") ?? ""), "clock" in element.dataset);
    if (element.textContent !== text) element.textContent = text;
  }
});

// The server groups by day, so it must know the zone. Lists are drawn again once the page shows.
if (document.body.dataset.cursor) {
  document.cookie = `turnfold_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=${root}/; max-age=31536000; samesite=lax`;
}

document.addEventListener("change", (event) => {
  const form = closest(event, "form[data-submit-on-change]");
  // A date changes with each digit that is typed, so Enter submits it.
  if (form instanceof HTMLFormElement && !(closest(event, '[type="date"]') && typing)) form.requestSubmit();
});

let typing = false;
document.addEventListener("keydown", () => (typing = true));
document.addEventListener("pointerdown", () => (typing = false));

document.addEventListener("input", (event) => {
  const field = closest(event, "[data-keeps-url]");
  if (!(field instanceof HTMLInputElement)) return;
  const url = new URL(location.href);
  url.searchParams.set(field.name, field.value);
  history.replaceState(null, "", url);
});
