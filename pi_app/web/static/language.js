// The table's language. The server puts what the scripts need of its catalogue into the page.
// Babel finds a message only in double quotes, and not inside the arguments of another.

import { el } from "./dom.js";

const catalogue = JSON.parse(document.getElementById("catalogue").textContent);

export const { language, languages } = catalogue;

export const tagOf = (code) => code.replace("_", "-");

/** Whether two tags or codes are of one language, as "de-AT" and "de" are. */
export const isSameLanguage = (one, other) => one.split(/[-_]/)[0] === other.split(/[-_]/)[0];

/** Dates and numbers are written in the table's language, as the phone's own country does. */
export const locale = navigator.languages.find((tag) => isSameLanguage(tag, language)) || tagOf(language);

export const numeral = (number) => number.toLocaleString(locale);

export const moment = (time) =>
  new Date(time).toLocaleString(locale, { day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit" });

// Words in Hebrew, Arabic and the scripts near them in Unicode, with the spaces between them.
const RIGHT_TO_LEFT = /([\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+(?:[ '"\u200c-]+[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+)*)/;

/** Return a text as nodes, in which a name that runs from right to left cannot swap with its neighbours. */
export const inOrder = (text) => text.split(RIGHT_TO_LEFT).map((part, at) => (at % 2 ? el("bdi", {}, part) : part));

let gameLanguage = language;
let wording = language;

export const noteGameLanguage = (code) => (gameLanguage = code || language);

/** Call `make` with all its words in the game's language, which is English if it has no translation. */
export function inGameLanguage(make) {
  const before = wording;
  wording = gameLanguage;
  try {
    return make();
  } finally {
    wording = before;
  }
}

export const wordingTag = () => tagOf(wording);

const formsOf = (context, message) => wording === language && catalogue.messages[`${context}|${message}`];

const fill = (template, fillers) =>
  template.replace(/\{(\w+)\}/g, (whole, name) => (typeof fillers[name] === "number" ? numeral(fillers[name]) : fillers[name]));

/** Translate what has been marked elsewhere. Anything else is returned as it is. */
export const lookUp = (context, text) => (formsOf(context, text) || [text])[0];

export function pgettext(context, message, fillers) {
  return fill(lookUp(context, message), fillers);
}

export function _(message, fillers) {
  return fill(lookUp("", message), fillers);
}

/** The count also fills {count}. */
export function ngettext(singular, plural, count, fillers) {
  const { plurals } = catalogue;
  const form = plurals[count < plurals.length ? count : 100 + (count % 100)];
  return fill((formsOf("", singular) || [])[form] || (count === 1 ? singular : plural), { count, ...fillers });
}

export function listed(items) {
  return items.length > 1 ? _("{others} and {last}", { others: items.slice(0, -1).join(", "), last: items.at(-1) }) : items[0];
}
