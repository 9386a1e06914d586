// Shows times in the reader's zone.

import { onContent } from "./content.js";
import { all, root } from "./dom.js";
import { afterPaint } from "./timing.js";

const months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/**
 * Matches Clock.stamp on the server.
 * @type {(time: Date, clockOnly: boolean) => string}
 */
function formatTime(time, clockOnly) {
  const now = new Date();
  const clock = [time.getHours(), time.getMinutes()].map((part) => String(part).padStart(2, "0")).join(":");
  if (clockOnly || time.toDateString() === now.toDateString()) return clock;
  const year = time.getFullYear() === now.getFullYear() ? "" : ` ${time.getFullYear()}`;
  return `${months[time.getMonth()]} ${time.getDate()}${year}, ${clock}`;
}

/**
 * Matches Clock.ago on the server.
 * @param {Date} time
 */
function formatAgo(time) {
  const minutes = Math.floor((Date.now() - time.getTime()) / 60_000);
  if (minutes < 60) return minutes < 1 ? "now" : `${minutes}m`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / 24 / 60)}d`;
}

function showTimes() {
  for (const element of all("time[datetime]")) {
    const time = new Date(element.getAttribute("datetime") ?? "");
    const text = "ago" in element.dataset ? formatAgo(time) : formatTime(time, "clock" in element.dataset);
    if (element.textContent !== text) element.textContent = text;
  }
}

onContent(showTimes);
setInterval(showTimes, 30_000);

/** The server groups by day, so it must know the zone. Lists are drawn again just after this. */
function reportZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  document.cookie = `turnfold_zone=${zone}; path=${root}/; max-age=31536000; samesite=lax`;
}

// The first use of Intl takes as long as laying out the page.
if (document.body.dataset.cursor) afterPaint(reportZone);
