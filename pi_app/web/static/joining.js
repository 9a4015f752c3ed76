// Asking a newcomer for their name and marble.

import { act } from "./api.js";
import { closeDialog, openDialog } from "./dialogs.js";
import { el } from "./dom.js";
import { _, pgettext } from "./language.js";
import { LONGEST_NAME, playerName } from "./names.js";

/** Typing takes a while, so the name is sent to the table as it is by then. */
export function askNewcomer(latest, chosen) {
  const seats = latest().game.seating.filter(({ name }) => name);
  const input = el("input", { "aria-label": _("Name"), maxlength: LONGEST_NAME, pattern: "[^#;]*", autocomplete: "off", dir: "auto" });
  let seat;
  function choose(each) {
    seat = each;
    input.placeholder = playerName(seat.name);
  }
  const marble = el("fieldset", { "aria-label": _("Marble") }, seats.map((each) =>
    el("label", {}, el("input", { type: "radio", name: "marble", checked: each.line === chosen.line, onchange: () => choose(each) }), each.label)));
  choose(chosen);

  function onsubmit(event) {
    event.preventDefault();
    closeDialog();
    scrollTo(0, 0); // to where the table answers
    const { name, line } = seat;
    act(latest(), { do: "play", line: (input.value.trim() || name) + line.slice(name.length) });
  }

  const button = el("button", { class: "primary", form: "newcomer" }, pgettext("button", "Join"));
  openDialog(_("Who is joining?"), el("form", { id: "newcomer", class: "stack", onsubmit }, input, marble), { leave: _("Not now"), button });
  input.focus();
}
