// A player's marble. It bears their initial, so that colour is never the only way to tell it.

import { svg } from "./dom.js";
import { _ } from "./language.js";
import { marbleColour, playerName } from "./names.js";

const COLOURS = {
  red: "#d3302f", orange: "#f58a2a", amber: "#f0a81c", yellow: "#f5d13b", gold: "#dfb443",
  lime: "#a5d93b", green: "#3cb567", teal: "#26b3a4", turquoise: "#45d6c6", cyan: "#4fd0ee",
  blue: "#2d68dd", purple: "#8a48d0", violet: "#8a52dc", magenta: "#c22ca4", pink: "#f58fb8",
  white: "#f4f1e8", brown: "#855630", grey: "#a3a5ab", gray: "#a3a5ab", black: "#26262c",
};
const GLASS = "#c6dde0";
const DARK = ["red", "blue", "purple", "violet", "magenta", "brown", "black"].map((n) => COLOURS[n]);

/** "Dark green" is green. */
export function colourOf(name) {
  const words = name.toLowerCase().split(/[\s-]+/).reverse();
  return COLOURS[words.find((word) => Object.hasOwn(COLOURS, word))] || GLASS;
}

/** About its origin, with a radius of 10. */
export function marbleShape(seat, seats = [seat]) {
  const fill = colourOf(seat.colour);
  const initials = initialsOf(seat, seats);
  const ink = DARK.includes(fill) ? "#fff" : "#1b140c";
  return svg("g", { class: "marble" },
    svg("circle", { r: 10, fill, stroke: "#ffffff80", "stroke-width": 0.6 }),
    svg("path", { d: "M-9.4 3.4A10 10 0 0 0 6.4-7.7 11.5 11.5 0 0 1-9.4 3.4", opacity: 0.16 }),
    svg("path", { d: "M-7.2-2.8A7.7 7.7 0 0 1-2.8-7.2", class: "gleam" }),
    svg("text", { fill: ink, y: 0.5, "font-size": initials.length > 1 ? 9 : 11.5 }, initials));
}

export const marble = (seat, seats) =>
  svg("svg", { viewBox: "-11 -11 22 22", class: "token", role: "img", "aria-label": _("{colour} marble", { colour: marbleColour(seat.colour) }) },
    marbleShape(seat, seats));

function initialsOf(seat, seats) {
  const first = ({ name }) => ([...playerName(name)][0] || "").toUpperCase();
  const firstAndLast = (each) => first(each) + ([...playerName(each.name)].at(-1) || "");
  const tellsApart = (mark) => seats.filter((other) => mark(other) === mark(seat)).length === 1;
  const place = (each) => String(seats.indexOf(each) + 1);
  return ([first, firstAndLast].find(tellsApart) || place)(seat);
}
