// The ring of lights, mirrored in every socket on the page.

import { stillness, svg } from "./dom.js";
import { _ } from "./language.js";
import { colourOf } from "./marbles.js";
import { colourName } from "./names.js";

const BEAT_MS = 200; // the real ring's, which keeps it under three flashes a second
export const PLACES = Array.from({ length: 12 }, (_, index) => index + 1);

/** Places run counterclockwise from the top. */
export function pointAt(place, radius) {
  const angle = (place * Math.PI) / 6;
  return [-Math.sin(angle) * radius, -Math.cos(angle) * radius];
}

export const sockets = (radius, size) =>
  PLACES.map((place) =>
    svg("g", { "data-socket": place % 12, transform: `translate(${pointAt(place, radius)}) scale(${size})` },
      svg("circle", { r: 1, class: "socket" })));

export function light(marks) {
  document.querySelectorAll(".lamp").forEach((lamp) => lamp.remove());
  for (const mark of marks) {
    mark.places.forEach((place, order) => {
      for (const socket of document.querySelectorAll(`[data-socket="${place % 12}"]`)) {
        const lamp = svg("g", { class: "lamp", fill: colourOf(mark.colour) },
          svg("circle", { r: 1.7, opacity: 0.3 }),
          svg("circle", { r: 1 }),
          svg("circle", { r: 0.45, fill: "#fff", opacity: 0.6 }));
        socket.append(lamp);
        if (!stillness.matches) animate(lamp, mark, order);
      }
    });
  }
}

const PATTERNS = {
  // Translators: Lights of the ring, for a screen reader. {colour} stands alone, and {places} are numbers.
  steady: (mark) => _("{colour}, steady, at {places}", mark),
  // Translators: The lights slowly fade and return.
  breathe: (mark) => _("{colour}, breathing, at {places}", mark),
  blink: (mark) => _("{colour}, blinking, at {places}", mark),
  // Translators: The lights come on one after another, and stay on.
  sweep: (mark) => _("{colour}, sweeping, at {places}", mark),
  // Translators: One light runs along them, again and again.
  chase: (mark) => _("{colour}, chasing, at {places}", mark),
};

export function describe(marks) {
  const lights = marks.map(({ pattern, colour, places }) => PATTERNS[pattern]({ colour: colourName(colour), places: places.join(" ") }));
  return lights.length ? _("The ring: {lights}", { lights: lights.join("; ") }) : _("The ring: dark");
}

function animate(lamp, { pattern, places }, order) {
  const forever = (opacity, beats, more) =>
    lamp.animate({ opacity }, { duration: beats * BEAT_MS, iterations: Infinity, ...more });
  if (pattern === "breathe") forever([1, 0.25, 1], 14);
  if (pattern === "blink") forever([1, 1, 0, 0, 1], 4);
  if (pattern === "chase" && places.length > 1) {
    const turns = places.map((_, turn) => Number(turn === order));
    forever([...turns, turns[0]], places.length);
  }
  if (pattern === "sweep") {
    const delay = order * BEAT_MS * Math.min(1, 6 / places.length);
    lamp.animate({ opacity: [0, 1] }, { duration: BEAT_MS, delay, fill: "backwards" });
  }
}
