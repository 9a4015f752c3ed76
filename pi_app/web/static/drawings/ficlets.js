// Ficlets: the paper board, the ledger, and offers. Nothing here moves, glows or celebrates.

import { el, svg } from "../dom.js";
import { colourOf } from "../marbles.js";
import { shortener } from "../names.js";

const SIZE = 400;
const BAND = 31;
const GAP = 3;

const dollars = (money) => `$${money.toLocaleString("en-US")}`;

export function draw({ seats, details, state }, play) {
  const { roles, may_offer: mayOffer, ledger, round, cards } = details;
  return el("div", { class: "ficlets", lang: "en" },
    mayOffer && offerForm(mayOffer, play),
    board(seats, details),
    el("div", { class: "books" },
      el("div", { class: "drawn" }, cards.map(drawn)),
      accounts(seats, roles, state),
      el("section", { class: "card ledger" },
        el("h2", {}, "Ledger, latest first"),
        el("ol", { tabindex: 0, "aria-label": "Ledger" }, ledger.map((line) => el("li", {}, line)))),
      el("details", { class: "card", open: round === 1 },
        el("summary", {}, "What this game depicts"), el("p", {}, details.note))));
}

/** The news goes on to the companion's turns, so a card is also shown whole by itself. */
const drawn = ({ title, text, effects }) =>
  el("p", { role: "note", "aria-label": title }, el("b", {}, `${title}: `), text, " ", el("b", {}, effects));

function board(seats, { roles, round, escaped, board: title }) {
  const where = roles.map((role) => `${role.title} on space ${role.space} of ${role.goal}`);
  return svg("svg", { class: "paper", viewBox: `-4 -4 ${SIZE + 8} ${SIZE + 8}`, role: "img", "aria-label": `${title}: ${where.join(", ")}` },
    svg("rect", { class: "sheet", x: -4, y: -4, width: SIZE + 8, height: SIZE + 8, rx: 4 }),
    roles.map((role, depth) => ring(role, seats[depth], depth * (BAND + GAP))),
    svg("text", { x: SIZE / 2, y: SIZE / 2 - 14, class: "round" }, `Round ${round}`),
    svg("text", { x: SIZE / 2, y: SIZE / 2 + 6, class: "escaped" }, `${escaped} ${escaped === 1 ? "person has" : "people have"}`),
    svg("text", { x: SIZE / 2, y: SIZE / 2 + 18, class: "escaped" }, "escaped"));
}

/** Space 1 is the top-left corner. The corners are square, and the other spaces share the rest. */
function placeOf(space, side, inset) {
  const size = SIZE - 2 * inset;
  const edge = (n) => inset + (n === 0 ? 0 : n > side ? size : BAND + ((n - 1) * (size - 2 * BAND)) / (side - 1));
  const gone = (space + 4 * side - 1) % (4 * side);
  const along = gone % side;
  const [column, row] = [[along, 0], [side, along], [side - along, side], [0, side - along]][(gone - along) / side];
  const [x, y] = [edge(column), edge(row)];
  const [width, height] = [edge(column + 1) - x, edge(row + 1) - y];
  return { box: { x, y, width, height }, middle: { x: x + width / 2, y: y + height / 2 }, along };
}

function ring({ side, corners, goal, space: at }, seat, inset) {
  const spaces = Array.from({ length: 4 * side }, (_, space) => {
    const { box, middle, along } = placeOf(space, side, inset);
    const sum = along === 0 ? dollars(corners[(space - 1) / side]) : "";
    const kind = sum ? "corner" : space > goal ? "unused" : "space";
    const room = Math.min(box.width, box.height);
    const [label, size] =
      sum ? [sum, Math.min(11, 51 / sum.length)]
      : along === side / 2 ? ["✱", Math.min(15, room)]
      : [space > goal ? "" : String(space || "▲"), Math.min(10, room * 0.7)];
    return [svg("rect", { ...box, class: kind }), svg("text", { ...middle, class: kind, "font-size": size }, label)];
  });
  const { x, y } = placeOf(at, side, inset).middle;
  return svg("g", { style: { "--colour": colourOf(seat.colour) } },
    spaces,
    svg("g", { transform: `translate(${x} ${y})` }, counter(seat)));
}

const counter = ({ name, to_play: toPlay }) => [
  svg("circle", { class: "counter", r: 11, "stroke-width": toPlay ? 4 : 1.2 }),
  svg("circle", { r: 11, opacity: 0.45 }),
  svg("text", { class: "initial", y: 0.5 }, name[0]),
];

function accounts(seats, roles, { winner }) {
  const shorten = shortener([...new Set(roles.map(({ player }) => player))].map((name) => ({ name })));
  const row = (role, seat) =>
    el("tr", { "aria-current": seat.to_play },
      el("th", { scope: "row" },
        el("div", {},
          svg("svg", { viewBox: "-14 -14 28 28", "aria-hidden": true, style: { "--colour": colourOf(seat.colour) } }, counter(seat)),
          el("span", {}, el("b", {}, seat.name), role.jailed && " in jail", winner === seat.name.toLowerCase() && " won",
            el("small", { title: role.player }, shorten(role.player))))),
      el("td", {}, dollars(role.money), el("small", {}, role.space < role.goal && `corner ${dollars(role.needs)}`)),
      el("td", {}, role.holds || "none"));
  return el("div", { class: "card accounts" },
    el("table", {},
      el("thead", {}, el("tr", {}, ["Role", "Money", "Enslaved people"].map((name) => el("th", { scope: "col" }, name)))),
      el("tbody", {}, roles.map((role, index) => row(role, seats[index])))));
}

function offerForm({ line, most_people: most, least_price: least }, play) {
  const people = el("input", { type: "number", name: "people", min: 1, max: most, value: most, required: true });
  const price = el("input", { type: "number", name: "price", min: least, value: least, required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    play(line.replace("{people}", people.valueAsNumber).replace("{price}", price.valueAsNumber));
  };
  return el("form", { class: "card offering", "aria-label": "An offer to the Owner", onsubmit },
    el("label", {}, `People, up to ${most}`, people),
    el("label", {}, `Dollars each, from ${least}`, price),
    el("button", {}, "Make the offer"));
}
