// Tells of the sessions that need their user: in the tab's title and icon, and by notifications if they are turned on.

import { onChange } from "./changes.js";
import { onContent } from "./content.js";
import { all, closest, one, root } from "./dom.js";
import { fragment } from "./server.js";
import { afterPaint, coalesced } from "./timing.js";
import { toast } from "./toast.js";

/** @typedef {{session: string, tag: string, title: string, body: string, url: string}} Need */

const wantedKey = `turnfold${root} notifications`;
const toldKey = `turnfold${root} told`;
const remembered = 500;
const canNotify = "Notification" in window && "locks" in navigator;

let count = Number(document.body.dataset.needing);
/** What was waiting when the page opened is in view already, and is no news. */
let opening = true;

const isOn = () => canNotify && Notification.permission === "granted" && localStorage.getItem(wantedKey) !== null;

function showCount() {
  const title = (count > 0 ? `(${count}) ` : "") + document.title.replace(/^\(\d+\) /, "");
  if (document.title !== title) document.title = title;
}

/** @param {Need} need */
function notify(need) {
  const notification = new Notification(need.title, { body: need.body, tag: need.tag });
  notification.addEventListener("click", () => {
    focus();
    location.assign(need.url);
    notification.close();
  });
}

/**
 * Tabs take turns, and share a list of what they have told, so that each occasion is told once.
 * @type {(needs: Need[], quietly: boolean) => Promise<void>}
 */
function tell(needs, quietly) {
  return navigator.locks.request(toldKey, () => {
    /** @type {string[]} */
    const told = JSON.parse(localStorage.getItem(toldKey) ?? "[]");
    const news = needs.filter((need) => !told.includes(need.tag));
    localStorage.setItem(toldKey, JSON.stringify([...told, ...news.map((need) => need.tag)].slice(-remembered - needs.length)));
    for (const need of quietly ? [] : news) {
      if (!document.hasFocus() || !location.pathname.startsWith(need.url)) notify(need);
    }
  });
}

const update = coalesced(async () => {
  const answer = await fragment(`${root}/needs`);
  if (!answer) return;
  /** @type {{needs: Need[], icon: string}} */
  const { needs, icon } = JSON.parse(answer);
  count = needs.length;
  showCount();
  const link = one('link[rel="icon"]');
  if (link?.getAttribute("href") !== icon) link?.setAttribute("href", icon);
  if (isOn()) await tell(needs, opening);
  opening = false;
}, 250);

function showSwitch() {
  for (const button of all("[data-notify]")) button.setAttribute("aria-pressed", String(isOn()));
}

async function toggle() {
  if (!canNotify) toast("This browser allows notifications only on localhost or over HTTPS.");
  else if (isOn()) localStorage.removeItem(wantedKey);
  else if ((await Notification.requestPermission()) === "granted") {
    localStorage.setItem(wantedKey, "on");
    opening = true;
    await update();
  } else toast("The browser blocks notifications from this site. Allow them in its settings.");
  showSwitch();
}

if (document.body.dataset.needing) {
  // A session's title can change under the count.
  new MutationObserver(showCount).observe(document.head, { childList: true, subtree: true });
  document.addEventListener("click", (event) => closest(event, "[data-notify]") && toggle());
  afterPaint(() => onContent(showSwitch));
  onChange(update);
}
