// The buttons: answers, the game's offers, corrections and undo. They come from the table's view.

import { act } from "./api.js";
import { SETTLE_MS, closeDialog, confirmFirst, isShowing, openDialog } from "./dialogs.js";
import { byId, capital, el, paint } from "./dom.js";
import { showEarlierDrops } from "./earlier-drops.js";
import { askNewcomer } from "./joining.js";
import { followGame } from "./keyboard.js";
import { _, inGameLanguage, pgettext } from "./language.js";
import { DROPS, dropName, shortener } from "./names.js";
import { measureRoom } from "./room.js";

const LIKELIEST = 3;
const FEW = 3; // more choices than this are a list, of which none is the likeliest

const node = byId("controls");
let latest = {};
let settling, correction, stage;
let byHand = false;
let isSeating = false;

export function showControls(table) {
  const hasMovedOn = table.view !== latest.view;
  const isNewStage = stageOf(table) !== stage;
  stage = stageOf(table);
  latest = table;
  const { question, menu, call, undo, game } = table;
  const sees = table.devices.camera === "" && !table.blind;
  const shown = [table.game_language, question.choices, menu, call, undo, game.offers, game.seating, sees, table.forms.length];
  if (isNewStage) isSeating = false;
  paint(node, [shown, stage], () => controls(table, sees));
  measureRoom();
  if (!hasMovedOn) return;
  if (isNewStage && !byId("table-tab").hidden) scrollTo(0, 0);
  followGame(isNewStage);
  // The demo's players wait for a correction, but a bead that was on its way still lands.
  if (table.demo && call && call.spoken && isShowing(correction)) correct(table);
  const buttons = node.querySelectorAll("button");
  buttons.forEach((each) => each.setAttribute("aria-disabled", true));
  clearTimeout(settling);
  settling = setTimeout(() => buttons.forEach((b) => b.removeAttribute("aria-disabled")), SETTLE_MS);
}

const isInDoubt = (call) => Boolean(call) && call.drop === null;

/** When this changes, there is something new to read or answer at the top of the page. */
const stageOf = ({ question, call, game }) => JSON.stringify([question.choices, isInDoubt(call), game.state.phase, game.seats.length]);

const shorten = (text) => shortener(latest.game.seats)(text);

const isNumber = (label) => !/\p{Letter}/u.test(label);

const isMostlyNumbers = (labels) => labels.filter(isNumber).length > labels.length / 2;

function button(label, deed, kind = "", attributes = {}) {
  const onclick = ({ currentTarget }) => currentTarget.hasAttribute("aria-disabled") || inGameLanguage(() => deed(latest));
  const short = shorten(label);
  const classes = `${kind} ${isNumber(label) ? "" : "word"}`;
  return el("button", { onclick, class: classes, title: short !== label && label, ...attributes }, short);
}

function controls({ question, menu, call, undo, game, forms, steps }, sees) {
  if (isInDoubt(call)) {
    const [evidence, keys] = choices(call);
    return [
      evidence.children.length > 0 && el("section", { class: "card doubt", "aria-label": _("What was it?") }, evidence),
      answers(question),
      el("div", { class: "dock" }, el("div", { class: "pad" }, keys)),
    ];
  }
  const offers = question.choices.length > FEW ? [] : game.offers; // a list takes the keypad's place
  const groups = [...new Set(offers.map(({ group }) => group))].filter(Boolean);
  const keys = groups.map((name) => group(name, offers.filter((offer) => offer.group === name), sees));
  const loose = offers.filter(({ group }) => !group);
  const isBegun = Object.keys(game.state).length > 0;
  return [
    // The wizard moves on by what it sees, so a lone button there only goes back or skips.
    answers(question, steps.length > 0 && question.choices.length === 1),
    !isBegun && forms.length > 0 && el("a", { class: "button", href: "#new-game" }, _("Name the players")),
    // The dock stands on the screen's foot with the keys lowest, so that nothing else can move them.
    el("div", { class: "dock" },
      el("div", { class: "row moves" },
        loose.filter(({ confirm }) => !confirm).map((offer, place) => offerButton(offer, place ? "" : "primary", `move ${place}`)),
        // Translators: A button that corrects the last call. {call} is as in "Red's seven".
        call && button(_("Fix {call}", { call: call.spoken }), correct, "", { "data-key": "fix" }),
        undo && button(pgettext("button", "Undo"), takeBack, "undo")),
      keys),
    el("div", { class: "row seldom" },
      loose.filter(({ confirm }) => confirm).map((offer) => offerButton(offer)),
      menu.length > 0 && button(_("Menu"), openMenu)),
    game.seating.length > 0 && seating(game.seating),
  ];
}

const choose = (table, label) => act(table, { do: "choose", label }, label);

function answers({ choices: labels }, isPlain = false) {
  const isKeypad = labels.length > FEW && isMostlyNumbers(labels);
  const answer = (label, place) => button(label, (table) => choose(table, label), place || isPlain || labels.length > FEW ? "" : "primary");
  return labels.length > 0 &&
    el("div", { class: `answers ${isKeypad ? "keys" : "row"}`, role: "group", "aria-labelledby": "prompt" }, labels.map(answer));
}

function openMenu({ menu, game, recent }) {
  const item = (label) => button(label, (table) => {
    closeDialog();
    scrollTo(0, 0); // to where the table answers
    choose(table, label);
  });
  const freeSeat = game.seating.find(({ name }) => name);
  openDialog(_("Menu"), el("div", { class: "menu" }, menu.map(item),
    recent.length > 0 && button(_("Earlier drops"), showEarlierDrops),
    freeSeat && button(_("Join at the next round"), () => askNewcomer(() => latest, freeSeat)),
    button(_("Sound, light and phones"), () => (location.hash = "set-up"), "across")));
}

function seating(offers) {
  const ontoggle = ({ target }) => (isSeating = target.open);
  const each = (offer) => (offer.name ? button(offer.label, () => askNewcomer(() => latest, offer)) : offerButton(offer));
  return el("details", { class: "card seldom", open: isSeating, ontoggle },
    el("summary", { "data-key": "seating" }, _("Joining and leaving")), el("div", { class: "row" }, offers.map(each)));
}

function group(name, offers, sees) {
  const isKeypad = isMostlyNumbers(offers.map(({ label }) => label));
  const keys = el("div", { class: isKeypad ? "keys" : "row", role: "group", "aria-label": name },
    offers.map((offer) => offerButton(offer)));
  if (!(sees && isKeypad)) return el("section", { class: "pad" }, el("h2", {}, shorten(name)), keys);
  const ontoggle = ({ target }) => {
    byHand = target.open;
    measureRoom();
  };
  return el("details", { class: "pad", open: byHand, ontoggle },
    // Translators: Opens the keypad, for use in place of the camera. {heading} is as in "Red's drop".
    el("summary", { "data-key": "by hand" }, _("{heading}, by hand", { heading: shorten(name) })), keys);
}

function offerButton({ label, line, group: heading, confirm }, kind = "", key = null) {
  const play = (table) => act(table, { do: "play", line }, heading ? `${heading}: ${label}` : label);
  const deed = confirm ? (table) => confirmFirst(confirm, label, () => play(table)) : play;
  return button(label, deed, kind, { "data-key": key });
}

function takeBack(table) {
  // Translators: {event} is as in "Red's seven".
  confirmFirst(_("Take back {event}?", { event: table.undo }), _("Take it back"), () => act(table, { do: "undo" }));
}

function correct(table) {
  correction = el("div", { class: "stack" }, choices(table.call, table));
  // Translators: The heading above the keys that correct a call. {call} is as in "Red's seven".
  const title = _("{call} was really…", { call: shorten(table.call.spoken) });
  // Translators: A button that closes a dialog and changes nothing.
  openDialog(capital(title), correction, { leave: _("Leave it"), button: button(_("Earlier drops"), showEarlierDrops) });
}

/** In a dialog, a choice is about the table as it was when that opened. */
function choices(call, then) {
  const choice = (drop, kind = "") => {
    const deed = (now) => {
      closeDialog();
      act(then || now, { do: "correct", drop }, dropName(drop));
    };
    return button(dropName(drop), deed, kind, { disabled: drop === call.drop });
  };
  const likeliest = call.candidates.filter((drop) => drop !== call.drop).slice(0, LIKELIEST);
  return [
    el("div", { class: "evidence" },
      call.filmed && el("img", {
        src: `/api/camera/call?${latest.view}-${call.picture}`,
        alt: _("The picture from which the call was made"),
        onerror: ({ target }) => target.remove(),
      }),
      // Translators: The heading above the numbers that the camera thinks most probable.
      likeliest.length > 0 && el("div", { role: "group", "aria-label": _("Likeliest") },
        el("p", { class: "faint" }, _("Likeliest")), likeliest.map((drop) => choice(drop, "primary")))),
    el("div", { class: "keys", role: "group", "aria-label": _("Every answer") }, DROPS.map((drop) => choice(drop))),
  ];
}
