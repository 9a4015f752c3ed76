// The rules of the games on offer, and the players' card.

import { request } from "./api.js";
import { byId, el, paint } from "./dom.js";
import { _, pgettext } from "./language.js";

// Translators: One page of reminders, to print and keep in the game's box.
const CARD = { name: "card", title: _("The players' card") };

export async function openRules(latest, chosen) {
  const pages = [...latest().rules, CARD];
  const shown = chosen || pages[0].name;
  const response = await request(`rules/${shown}`);
  if (!response) return;
  const choose = ({ name, title }) =>
    el("button", { "aria-pressed": String(name === shown), onclick: () => openRules(latest, name) }, title);
  // The only markup that is ever parsed: timedisk's own manual, with nobody's text in it.
  const { body } = new DOMParser().parseFromString(await response.text(), "text/html");
  body.querySelectorAll("table, pre").forEach((wide) => (wide.tabIndex = 0)); // so that arrow keys can scroll it
  body.querySelectorAll("th:empty").forEach((corner) => corner.replaceWith(el("td")));
  paint(byId("rules-tab"), [pages, shown], () => el("div", { class: "stack" },
    el("div", { class: "row" }, pages.map(choose)),
    el("article", {}, [...body.children]),
    el("button", { onclick: () => print() }, pgettext("button", "Print"))));
}
