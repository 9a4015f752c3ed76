// The first page. It knows no game: the view names the module that draws it.

import { act } from "./api.js";
import { keepAwake } from "./awake.js";
import { showLive } from "./camera.js";
import { showControls } from "./controls.js";
import { showDemo } from "./demo.js";
import { byId, el, paint } from "./dom.js";
import { inGameLanguage, tagOf } from "./language.js";
import { marble } from "./marbles.js";
import { playerName, shortener } from "./names.js";
import { describe, light, sockets } from "./ring.js";
import { progress } from "./wizard.js";

const RETRY_MS = 3000;

export const isDisplay = new URLSearchParams(location.search).has("tv");
const drawings = new Map();
let latest, lit;

document.documentElement.classList.toggle("display", isDisplay);
byId("face").append(...sockets(18, 3.2));
showLive(byId("lesson-picture"), () => "marked");

export function showTable(table) {
  latest = table;
  const { game, steps, ring, demo } = table;
  const isLearning = steps.length > 0;
  const shorten = shortener(game.seats);
  for (const id of ["title", "news", "prompt", "controls"]) byId(id).lang = tagOf(table.game_language);
  byId("title").textContent = game.title;
  byId("prompt").textContent = shorten(table.question.text);
  byId("blind").textContent = table.blind;
  if (paint(byId("news"), table.news, () => shorten(table.news))) byId("news").scrollTop = 0;
  keepAwake(isDisplay || isLearning || (game.seats.length > 0 && game.state.phase !== "over"));
  showDemo(table);
  // In the demo the wizard is talking to the simulated owner.
  inGameLanguage(() => showControls(demo && isLearning ? { ...table, question: { choices: [] }, menu: [] } : table));

  byId("lesson").hidden = !isLearning;
  byId("lesson-picture").hidden = table.devices.camera !== "";
  paint(byId("progress"), steps, () => isLearning && progress(steps));

  const draw = drawingOf(game);
  const play = (line) => act(latest, { do: "play", line });
  byId("drawing").hidden = isLearning;
  const redrawn = paint(byId("drawing"), [game, table.call, Boolean(draw)], () => (draw || seatList)(game, play, table.call));
  if (redrawn || lit !== JSON.stringify(ring)) {
    lit = JSON.stringify(ring);
    light(ring);
    byId("face").setAttribute("aria-label", describe(ring));
  }
}

function drawingOf({ drawing: name }) {
  if (name && !drawings.has(name)) {
    drawings.set(name, null);
    document.head.append(el("link", { rel: "stylesheet", href: `/static/drawings/${name}.css` }));
    import(`./drawings/${name}.js`).then(
      ({ draw }) => {
        drawings.set(name, draw);
        showTable(latest);
      },
      () => setTimeout(() => drawings.delete(name), RETRY_MS), // meanwhile the seats are listed
    );
  }
  return drawings.get(name);
}

const seatList = ({ seats }) =>
  el("ul", { class: "seats" }, seats.map((seat) =>
    el("li", { class: "seat", "aria-current": seat.to_play },
      marble(seat, seats), el("b", {}, playerName(seat.name)), el("span", {}, seat.note), el("p", {}, seat.holding))));
