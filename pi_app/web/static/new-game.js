// The form that begins a game. The game says what is asked, and the table judges the answers.

import { changeGame } from "./api.js";
import { byId, card, el, paint } from "./dom.js";
import { draft } from "./draft.js";
import { _, pgettext } from "./language.js";
import { marble } from "./marbles.js";
import { colourName, LONGEST_NAME, playerName } from "./names.js";

const typed = draft("new game");
let openings = 0;

/** Drawn once each time that it is opened, so that play does not wipe what is being typed. */
export function openNewGame(latest) {
  const forms = latest().forms.filter(({ offered }) => offered !== false);
  const chosen = new Map(typed.entries()).get("form");
  const form = forms.find(({ name }) => name === chosen) || forms.find((each) => each.played_last) || forms[0];
  function choose({ name, title }) {
    const onclick = () => {
      typed.keep("form", name);
      openNewGame(latest);
    };
    return el("button", { "aria-pressed": String(name === form.name), onclick }, title);
  }
  paint(byId("forms"), ++openings, () => el("div", { class: "stack" },
    forms.length > 1 && el("div", { class: "row" }, forms.map(choose)),
    form ? fill(form, latest) : el("p", {}, _("A game can begin once the board has been learned."))));
}

function fill(form, latest) {
  const seated = form.seats;
  const isLike = form.seat_counts.includes(seated.length);
  const count = isLike ? seated.length : form.seat_counts.find((n) => n > 1) || form.seat_counts[0] || 0;
  const spare = form.colours.filter((colour) => !seated.some((seat) => seat.colour === colour));
  const rows = Array.from({ length: Math.max(0, ...form.seat_counts) }, (_, index) => {
    const { name, colour } = seated[index] || { name: "" };
    if (form.seat_names.length) return roleRow(form.seat_names[index], index, name);
    return seatRow(form, index, { name, colour: colour || spare.shift() || "" });
  });
  const seat = (wanted) => rows.forEach((row, index) => (row.node.hidden = index >= wanted));
  seat(count);

  function onsubmit(event) {
    event.preventDefault();
    const answers = new FormData(event.target);
    const asked = form.options.filter(({ unless }) => !answers.get(`option ${unless}`));
    const options = Object.fromEntries(asked.map(({ key }) => [key, answers.get(`option ${key}`)]));
    const seats = rows.filter((row) => !row.node.hidden).map(({ read }) => read());
    changeGame(latest, _("Begin anew"), { do: "begin", game: form.name, seats, options }, typed.forget);
  }

  const counts = form.seat_counts.map((n) => [n, String(n)]);
  const node = el("form", { class: "stack", onsubmit },
    form.note && el("p", { class: "faint" }, form.note),
    count > 0 && card(form.seat_names.length ? _("Who plays") : _("Who plays, in the order they sit"),
      counts.length > 1 && radios("count", _("Players"), counts, count, ({ target }) => seat(Number(target.value))),
      form.seat_names.length > 0 && el("p", { class: "faint" }, _("The companion plays any role that is left empty.")),
      rows.map((row) => row.node)),
    form.options.length > 0 && houseRules(form.options),
    el("button", { class: "primary" }, pgettext("button", "Begin")));
  typed.bind(node, form.name);
  return node;
}

function houseRules(options) {
  const fields = new Map(options.map(({ key, label, values, default: chosen }) =>
    [key, radios(`option ${key}`, label, values, chosen, hideUnasked)]));
  function hideUnasked() {
    for (const { key, unless } of options) {
      fields.get(key).hidden = fields.has(unless) && Boolean(fields.get(unless).querySelector(":checked").value);
    }
  }
  hideUnasked();
  return card(_("Game and house rules"), [...fields.values()]);
}

const nameField = (index, attributes) =>
  el("input", { name: `name ${index}`, maxlength: LONGEST_NAME, autocomplete: "off", dir: "auto", ...attributes });

function roleRow(role, index, player) {
  const name = nameField(index, { value: player });
  return { node: el("label", { class: "stack" }, role, name), read: () => ({ name: name.value, colour: "" }) };
}

function seatRow(form, index, seat) {
  const title = playerName(`Player ${index + 1}`);
  const token = el("span");
  // Translators: {seat} is as in "Player 1".
  const name = nameField(index, { "aria-label": _("{seat}'s name", { seat: title }) });
  const colours = [...new Set([...form.colours, seat.colour])];
  const colour = el("select", { name: `marble ${index}`, "aria-label": _("{seat}'s marble", { seat: title }) },
    colours.map((each) => el("option", { value: each, selected: each === seat.colour }, colourName(each))));
  const read = () => ({ name: name.value === playerName(seat.name) ? seat.name : name.value, colour: colour.value });
  const oninput = () => {
    name.placeholder = colourName(colour.value);
    const shown = { name: name.value || name.placeholder, colour: colour.value };
    paint(token, shown, () => shown.colour && marble(shown));
  };
  // The name that a marble was last given comes with it, unless another has been typed.
  const givenName = () => new Map(Object.entries(form.names)).get(colour.value) || "";
  let given = givenName();
  colour.addEventListener("input", () => {
    if (name.value === given) name.value = givenName();
    given = givenName();
  });
  name.value = (seat.name.toLowerCase() === seat.colour ? "" : playerName(seat.name)) || given;
  oninput();
  return { node: el("div", { class: "sitter", oninput }, token, name, colour), read };
}

const radios = (name, legend, values, chosen, onchange = null) =>
  el("fieldset", { onchange },
    el("legend", {}, legend),
    values.map(([value, label]) =>
      el("label", {}, el("input", { type: "radio", name, value, checked: value === chosen }), label)));
