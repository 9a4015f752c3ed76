// For whoever looks after the table: the camera, the wizard, the devices and the paired phones.

import { act, request } from "./api.js";
import { showLive } from "./camera.js";
import { health } from "./devices.js";
import { confirmFirst } from "./dialogs.js";
import { byId, card, el, paint } from "./dom.js";
import { houseCard } from "./house.js";
import { _ } from "./language.js";
import { showPhones } from "./phones.js";
import { progress } from "./wizard.js";

const KNOBS = ["volume", "speed", "brightness"];

let latest;

byId("phones").after(houseCard);
showLive(byId("aiming-picture"), () => "marked");
for (const knob of KNOBS) {
  byId(knob).addEventListener("change", ({ target }) => turn(knob, { level: target.valueAsNumber }));
}
byId("manner").addEventListener("change", ({ target }) => turn("manner", { manner: target.value }));

/** A knob that the table did not take goes back to where the table has it. */
async function turn(knob, setting) {
  if (!(await request("act", "POST", { do: knob, ...setting }))) byId(knob).value = latest[knob];
}

export function showSetUp(table) {
  const { steps, question, devices, halls, marbles, forms, settings_faults: faults } = table;
  for (const knob of [...KNOBS, "manner"]) {
    if (!latest || table[knob] !== latest[knob]) byId(knob).value = table[knob];
  }
  latest = table;
  showPhones(table);
  houseCard.hidden = Boolean(table.demo);
  byId("brightness").parentElement.hidden = !("ring" in devices);
  byId("aiming").hidden = devices.camera !== "";
  paint(byId("learning"), forms.length ? null : [steps, question], () => learning(table));
  paint(byId("devices"), [devices, halls, marbles, faults], () => el("div", { class: "stack" }, health(table), settingsFaults(faults)));
  paint(byId("switches"), forms, () => forms.filter(({ offered }) => offered !== null).map(gameSwitch));
}

function settingsFaults(faults) {
  const row = ({ summary, reason }) => [el("p", { class: "bad" }, summary), el("p", { class: "faint", lang: "en" }, reason)];
  return faults.length > 0 && card(_("Settings"), faults.map(row));
}

/** While the wizard has the floor, no game is on offer. */
function learning({ steps, question, forms }) {
  if (!forms.length) {
    const answer = (label) => el("button", { onclick: () => act(latest, { do: "choose", label }) }, label);
    return card(_("Learning the board"),
      el("p", { class: "asked" }, question.text), el("div", { class: "row" }, question.choices.map(answer)),
      steps.length > 0 && progress(steps));
  }
  const onclick = () =>
    confirmFirst(_("Run the wizard? The game in hand is kept."), _("Run it"), () => act(latest, { do: "calibrate" }));
  return card(_("The board"),
    el("p", { class: "faint" }, _("The wizard learns the whole board again, or only one part, such as a new bead or a marble.")),
    el("button", { onclick }, _("Calibrate")));
}

function gameSwitch({ name, title, note, offered }) {
  const onclick = () => act(latest, { do: "offer", game: name, offered: !offered });
  return card(title,
    el("p", { class: "faint" }, note),
    // Translators: A switch that makes another game available at this table.
    el("button", { "aria-pressed": String(offered), onclick }, _("Offer {game}", { game: title })));
}
