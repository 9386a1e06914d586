// Menus, and forms that act as they change.

import { all, closest } from "./dom.js";

document.addEventListener("click", (event) => {
  for (const menu of all(".menu[open]")) if (menu !== closest(event, ".menu")) menu.removeAttribute("open");
});

document.addEventListener("submit", (event) => closest(event, ".menu")?.removeAttribute("open"));

document.addEventListener("input", (event) => {
  const field = closest(event, "[data-keeps-url]");
  if (!(field instanceof HTMLInputElement)) return;
  const url = new URL(location.href);
  url.searchParams.set(field.name, field.value);
  history.replaceState(history.state, "", url);
});
