// Names as they are shown: the table's own in its language, and long ones cut but kept apart.

import { capital } from "./dom.js";
import { _, lookUp } from "./language.js";

export const LONGEST_NAME = 120;

const wide = matchMedia("(min-width: 60rem)");

const known = new Set(); // in small letters, the names of all the players who have been shown

export const notePlayers = (players) => players.forEach(({ name }) => known.add(name.toLowerCase()));

/**
 * "Red" is shown as "Rot", unless somebody else is called that.
 * What is sent to the table is still the scoresheet's "Red".
 */
export function playerName(name) {
  const translated = lookUp("player", name);
  return known.has(translated.toLowerCase()) ? name : translated;
}

/** A colour that stands alone has the form of a name, and agrees with no noun. */
export const colourName = (colour) => lookUp("player", capital(colour));

export const marbleColour = (colour) => lookUp("marble", colour);

export const DROPS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, "spill", "sloppy"];

export const dropName = (drop) => ({ spill: _("Spill"), sloppy: _("Sloppy") })[drop] || String(drop);

/** Return a function that shortens the players' shown names wherever they stand in a text. */
export function shortener(seats) {
  const room = wide.matches ? 22 : 10;
  const names = seats.map(({ name }) => playerName(name));
  const cut = names.map((name) => cutToFit([...name], names.filter((other) => other !== name), room));
  const isShared = (short) => cut.indexOf(short) !== cut.lastIndexOf(short);
  const pairs = names.map((name, seat) => [name, isShared(cut[seat]) ? `${seat + 1}. ${cut[seat]}` : cut[seat]]);
  pairs.sort(([one], [other]) => other.length - one.length); // since one may hold another
  return (text) => pairs.reduce((sofar, [name, short]) => sofar.split(name).join(short), text);
}

/** Keep the start, and the place at which it parts from the name that is most like it. */
function cutToFit(letters, others, room) {
  if (letters.length <= room) return letters.join("");
  const shared = (other) => [...other, null].findIndex((letter, at) => letter !== letters[at]);
  const parting = Math.max(0, ...others.map(shared));
  const piece = (from, length) => letters.slice(from, from + length).join("").trim();
  if (parting < room - 1) return `${piece(0, room - 1)}…`;
  const half = room / 2;
  return `${piece(0, half - 1)}…${piece(Math.min(parting, letters.length - half), half)}`;
}
