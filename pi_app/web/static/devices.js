// Each device in plain words: what it is for, and whether it works.

import { card, el } from "./dom.js";
import { _, listed, pgettext } from "./language.js";
import { marbleColour } from "./names.js";
import { PLACES } from "./ring.js";

// Its name, what it does, and how play goes without it.
const DEVICES = {
  camera: [_("Camera"), _("It calls each drop."), _("Enter each drop on the keypad.")],
  halls: [_("Marble sensors"), _("They feel which spools have a marble."), _("Play needs none.")],
  buttons: [_("The table's buttons"), _("They answer its questions."), _("Answer on this page.")],
  ring: [_("Ring of lights"), _("It shows whose turn it is."), _("This page shows the lights.")],
  // Translators: The loudspeaker.
  speaker: [_("Speaker"), _("It says each call."), _("This page shows the words.")],
  // Translators: In a list of devices, the keeping of games on the memory card.
  journal: [pgettext("device", "Saving"), _("Every turn is kept, even if the plug is pulled."), _("Do not unplug the table.")],
};

export function health({ devices, halls, marbles }) {
  const row = ([device, [name, does, without]]) => {
    const fault = devices[device];
    // Translators: Said of any device that has no fault.
    const state = fault ? el("dd", { class: "bad", lang: "en" }, `✕ ${fault}`) : el("dd", { class: "good" }, _("✓ Working"));
    return el("div", {}, el("dt", {}, name), state, el("dd", { class: "faint" }, fault === "" ? does : without));
  };
  const sensor = (channel) => {
    const feels = halls.includes(channel);
    // Translators: What a numbered sensor feels.
    const label = feels ? _("{sensor}: magnet", { sensor: channel }) : _("{sensor}: nothing", { sensor: channel });
    return el("li", { class: feels ? "feels" : "", "aria-label": label }, channel);
  };
  const seated = Object.entries(marbles).map(([spool, colour]) =>
    // Translators: An item of "On the spools: {marbles}." {colour} agrees with your word for a marble.
    colour ? _("{colour} on {spool}", { colour: marbleColour(colour), spool }) : _("a marble on {spool}", { spool }));
  return card(_("Devices"),
    el("dl", {}, Object.entries(DEVICES).filter(([device]) => device in devices).map(row)),
    "halls" in devices && [
      el("p", { class: "faint" }, _("To try a sensor, set a marble on its spool: one of these lights up. They are numbered by wire, not by spool.")),
      el("ul", { class: "halls", "aria-label": _("Marble sensors") }, PLACES.map(sensor)),
    ],
    el("p", { class: "faint" }, seated.length ? _("On the spools: {marbles}.", { marbles: listed(seated) }) : _("On the spools: nothing.")));
}
