// Mending a drop that is already on the scoresheet, or putting in one that was forgotten.

import { act } from "./api.js";
import { SETTLE_MS, closeDialog, confirmFirst, openDialog } from "./dialogs.js";
import { capital, el } from "./dom.js";
import { _ } from "./language.js";
import { DROPS, dropName, shortener } from "./names.js";

/** Every choice is about the table as it was when the list opened, so a later drop refuses it. */
export function showEarlierDrops(table) {
  const shorten = shortener(table.game.seats);
  const item = (recent) => {
    const call = shorten(recent.spoken);
    return el("button", { onclick: () => showDrop(table, recent, call) }, capital(call));
  };
  openDialog(_("Earlier drops"), el("div", { class: "stack" },
    el("p", { class: "faint" }, _("The latest comes first. Choose the one that is wrong, or the one after a forgotten drop.")),
    table.recent.map(item)));
}

function showDrop(table, recent, call) {
  const mend = (drop, before = false) => {
    closeDialog();
    scrollTo(0, 0); // to where the table answers
    act(table, { do: "mend", index: recent.index, drop, before }, call);
  };
  const leave = _("Leave it");
  // Translators: The heading above the keys that put in a forgotten drop. {call} is as in "Red's seven".
  const putIn = () => openDialog(capital(_("What was dropped just before {call}?", { call })), keys((drop) => mend(drop, true)), { leave });
  const strike = () => confirmFirst(_("Take back {event}?", { event: call }), _("Strike out the drop"), () => mend(null));
  openDialog(capital(_("{call} was really…", { call })), el("div", { class: "stack" },
    keys(mend, recent.drop),
    el("div", { class: "row" },
      el("button", { onclick: putIn }, _("A drop was missed")),
      el("button", { onclick: strike }, _("Strike out the drop")))), { leave });
}

function keys(choose, present) {
  const key = (drop) =>
    el("button", { class: typeof drop === "string" ? "word" : "", disabled: true, onclick: () => choose(drop) }, dropName(drop));
  const all = DROPS.map(key);
  // They open under the finger, so a double tap must not press one.
  setTimeout(() => all.forEach((each, place) => (each.disabled = DROPS[place] === present)), SETTLE_MS);
  return el("div", { class: "keys", role: "group", "aria-label": _("Every answer") }, all);
}
