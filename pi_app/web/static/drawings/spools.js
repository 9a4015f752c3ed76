// The clock of spools with its marbles, the herds, and the chances of the next drop.

import { capital, el, stillness, svg } from "../dom.js";
import { _, inOrder, listed, ngettext, pgettext } from "../language.js";
import { colourOf, marble, marbleShape } from "../marbles.js";
import { dropName, playerName, shortener } from "../names.js";
import { PLACES, pointAt, sockets } from "../ring.js";
import { beast } from "./beasts.js";

const [BASE, LIGHTS, SPOOLS, DISK, START_Y] = [198, 187, 148, 84, -104];
const STEP_MS = 110;
const LONGEST_CAPTION = 18;
const WORD_WIDTH = 216; // on the disk, a word's letters times their size
const CHANCES = {
  // Translators: The marble lands on the target. The three share a small phone's width.
  land: pgettext("what the next drop may do", "Lands"),
  move: pgettext("what the next drop may do", "Moves"),
  // Translators: The player is out of the round.
  out: pgettext("what the next drop may do", "Goes out"),
};
const WOODS = { base: ["#8d5c32", "#5a361b"], disk: ["#f3d9a6", "#d9b072"], spool: ["#f6e3bb", "#d2a96e"] };

let placesBefore = [];

export function draw(game, _play, call) {
  const drawing = el("div", { class: "spools" },
    game.state.phase === "over" ? victory(game) : clock(game, call), el("div", { class: "standings" }, seats(game), chances(game)));
  placesBefore = game.seats.map(({ place }) => place);
  return drawing;
}

function clock(game, call) {
  return svg("svg", { viewBox: "-200 -200 400 400", class: "clock", role: "img", "aria-label": inWords(game) },
    svg("defs", {}, Object.entries(WOODS).map(([name, [light, dark]]) =>
      svg("radialGradient", { id: `${name}-wood`, cx: 0.4, cy: 0.32, r: 0.8 },
        svg("stop", { "stop-color": light }), svg("stop", { offset: 1, "stop-color": dark })))),
    svg("circle", { r: BASE, fill: "url(#base-wood)" }),
    [96, 109, 118, 133, 141, 157, 166].map((r, ring) =>
      svg("ellipse", { rx: r + 3, ry: r - 2, class: "grain", transform: `rotate(${ring * 23})` })),
    svg("circle", { r: LIGHTS, class: "rim" }),
    svg("circle", { r: BASE, class: "edge" }),
    sockets(LIGHTS, 5),
    way(game),
    PLACES.map((place) => spool(game, place)),
    disk(call),
    marbles(game));
}

function inWords({ seats, spools, target }) {
  const where = ({ name, place }) => place
    ? _("{name} is on spool {spool}.", { name: playerName(name), spool: spools[place - 1] })
    : _("{name} is at the start.", { name: playerName(name) });
  const aim = target ? _("The target is spool {spool}.", { spool: spools[target - 1] }) : _("There is no target yet.");
  return [_("The board."), aim, ...seats.filter(({ place }) => place !== null).map(where)].join(" ");
}

/** The steps that are left to whoever's turn it is. */
function way({ seats, target }) {
  const { place: from = null } = seats.find((seat) => seat.to_play) || {};
  const steps = from === null ? [] : PLACES.filter((place) => place > from && place <= target);
  const arcs = steps.map((place) => `A${SPOOLS} ${SPOOLS} 0 0 0 ${pointAt(place, SPOOLS)}`);
  return steps.length > 0 && svg("path", { class: "way", d: `M${pointAt(from, SPOOLS)}${arcs.join("")}` });
}

function spool({ spools, target }, place) {
  const isTarget = place === target;
  return svg("g", { transform: `translate(${pointAt(place, SPOOLS)})` },
    svg("circle", { r: 22, cx: 1.5, cy: 3, class: "shadow" }),
    isTarget && svg("circle", { r: 27, class: "target" }),
    svg("circle", { r: 21, fill: isTarget ? "#ffd25e" : "url(#spool-wood)", class: "flange" }),
    svg("circle", { r: 17, class: "turning" }),
    spools.length ? svg("text", { class: "numeral", y: 1 }, spools[place - 1]) : svg("circle", { r: 4, class: "shadow" }),
    isTarget && svg("path", { class: "flag", d: "M17-17V-41L35-35 17-29" }));
}

function disk(call) {
  const face = call ? dropName(call.drop || "?") : "";
  // Translators: The table is not sure what was dropped. At most 18 letters.
  const caption = call && (call.spoken ? capital(call.spoken) : _("Not sure"));
  const letters = [...(caption || "")];
  return svg("g", {},
    svg("circle", { r: DISK + 1, cx: 2, cy: 4, class: "shadow" }),
    svg("circle", { r: DISK, fill: "url(#disk-wood)", class: "flange" }),
    svg("circle", { r: DISK - 6, class: "frets", pathLength: 12 }),
    svg("circle", { r: DISK - 12, class: "turning" }),
    call
      ? [
          svg("text", { class: "called", y: -8, "font-size": face.length > 2 ? Math.min(36, WORD_WIDTH / face.length) : 84 }, face),
          // Translators: Under the number that was last announced. At most 18 letters.
          svg("text", { class: "caller", y: 41 }, letters.length > LONGEST_CAPTION ? _("The last call") : caption),
        ]
      : svg("circle", { r: 9, fill: "url(#base-wood)" }));
}

function marbles({ seats }) {
  const waiting = seats.filter(({ place }) => place === 0);
  const width = waiting.length * 23 + 4;
  return [
    waiting.length > 0 && svg("rect", { x: -width / 2, y: START_Y - 13.5, width, height: 27, rx: 13.5, class: "shadow" }),
    seats.map((seat, index) => {
      if (seat.place === null) return null;
      const transform = seat.place
        ? onSpool(seat.place)
        : `translate(${(waiting.indexOf(seat) - (waiting.length - 1) / 2) * 23}px, ${START_Y}px) scale(1.08)`;
      const piece = svg("g", { style: { transform } },
        svg("circle", { r: 10, cx: 0.8, cy: 1.4, class: "shadow" }), marbleShape(seat, seats));
      roll(piece, placesBefore[index], seat.place);
      return piece;
    }),
  ];
}

function onSpool(place) {
  const [x, y] = pointAt(place, SPOOLS);
  return `translate(${x}px, ${y}px) scale(1.85)`;
}

function roll(piece, from, to) {
  if (stillness.matches || !to || !Number.isInteger(from) || from === to) return;
  const steps = Math.abs(to - from);
  const transform = Array.from({ length: steps + 1 }, (_, step) => onSpool(from + step * Math.sign(to - from)));
  piece.animate({ transform }, { duration: steps * STEP_MS + 150, easing: "ease-in-out" });
}

/** The winner's marble in a burst of light, with their herd in a ring around it. */
function victory({ seats, state, details: { herds } }) {
  const index = seats.findIndex(({ name }) => name === state.winner);
  const most = Math.max(...herds);
  const best = index < 0 ? seats.filter((_, seat) => herds[seat] === most) : [seats[index]];
  const names = listed(best.map(({ name }) => shortener(seats)(playerName(name))));
  // Translators: Under "Red wins!"
  const won = ngettext("with {count} beast", "with {count} beasts", herds[index] || 0);
  // Translators: Under "Nobody wins", the players whose herds are level.
  const level = ngettext("{names}: {count} beast each", "{names}: {count} beasts each", most, { names });
  const ray = (place) => svg("path", { d: "M0 0-13-100H13Z", transform: `rotate(${place * 30})` });
  const inRing = (_, place) => {
    const [x, y] = pointAt((12 * place) / herds[index], 72);
    return svg("g", { class: "parade", style: { "--place": place } }, beast(index, { x: x - 16, y: y - 12, width: 32, height: 24 }));
  };
  const size = 4.2 / Math.max(1, best.length * 0.6);
  return el("section", { class: "victory", style: { "--colour": index < 0 ? "#f4f1e8" : colourOf(best[0].colour) } },
    svg("svg", { viewBox: "-100 -100 200 200", "aria-hidden": true },
      svg("radialGradient", { id: "glow", gradientUnits: "userSpaceOnUse", cx: 0, cy: 0, r: 100 },
        svg("stop", { offset: 0.3, "stop-color": "#ffd25e" }), svg("stop", { offset: 1, "stop-color": "#ffd25e", "stop-opacity": 0 })),
      svg("g", { class: "rays", fill: "url(#glow)" }, PLACES.map(ray)),
      Array.from({ length: herds[index] || 0 }, inRing),
      best.map((seat, place) =>
        svg("g", { transform: `scale(${size}) translate(${21 * (place - (best.length - 1) / 2)})` }, marbleShape(seat, seats)))),
    el("h2", {}, index < 0 ? _("Nobody wins") : _("{name} wins!", { name: names })),
    el("p", {}, inOrder(index >= 0 ? won : best.length > 1 ? level : `${names}: ${best[0].holding}`)));
}

function seats({ seats, details: { herds = [] }, target }) {
  const shorten = shortener(seats);
  return el("ul", { class: "seats", "aria-label": _("Players"), "data-count": seats.length }, seats.map((seat, index) =>
    el("li", {
      class: `seat ${target && seat.place === null ? "off" : ""}`,
      "aria-current": seat.to_play,
      style: { "--colour": colourOf(seat.colour) },
    },
      marble(seat, seats),
      el("b", { title: playerName(seat.name) }, shorten(playerName(seat.name))),
      // Translators: A small badge on the player whose turn it is.
      el("span", {}, seat.to_play && el("em", {}, _("to play")), " ", seat.note),
      el("p", { class: "herd", role: "img", "aria-label": seat.holding || _("no beasts yet") },
        index in herds && el("small", {}, herds[index]),
        Array.from({ length: herds[index] || 0 }, () => beast(index))))));
}

function chances({ details: { chances = {} } }) {
  const kinds = Object.keys(CHANCES).filter((kind) => kind in chances);
  if (!kinds.length) return null;
  const kindOf = (number) => kinds.find((kind) => chances[kind].includes(number));
  return el("section", { class: "chances card" },
    el("h2", {}, _("The next drop")),
    el("ol", {}, PLACES.map((number) =>
      el("li", { class: kindOf(number), "aria-label": `${number}: ${CHANCES[kindOf(number)]}` }, number))),
    el("dl", {}, kinds.map((kind) =>
      el("div", {},
        el("dt", {}, el("i", { class: kind }), CHANCES[kind]),
        // Translators: A chance, as in "3 in 12".
        el("dd", {}, _("{count} in 12", { count: chances[kind].length }))))));
}
