// The demo: what is going on, its camera, and the buttons that reach into the simulated room.

import { request } from "./api.js";
import { showLive } from "./camera.js";
import { byId, el, paint } from "./dom.js";
import { _, pgettext } from "./language.js";

// Each button's label, and what to look for once it has been pressed.
const WISHES = {
  skip: [_("Skip to the game"), _("Learning the rest of the board at full speed…")],
  drop: [pgettext("demo button", "Drop"), _("A hand spins the disk and drops the bead for you. The camera calls it.")],
  stand: [pgettext("demo button", "Stand"), _("A hand taps the table's button, to stand.")],
  misplace: [_("Misplace a marble"), _("A marble goes on a wrong spool. The table will say where it belongs.")],
  bump: [_("Bump the camera"), _("The camera is knocked askew. Watch vision's marks find the board again.")],
  autoplay: [_("Let it play itself"), _("The simulated players take over again.")],
};
const WAITING = _("The simulated players wait for you.");

const dialog = byId("dialog");
let latest = { demo: null };
let isMarked = false;

showLive(byId("window-picture"), () => (isMarked ? "marked" : "plain"));

const wish = (name) => request("act", "POST", { do: "demo", wish: name });

// Whatever a dialog asks about must not change under the visitor's finger.
new MutationObserver(() => {
  if (!(latest.demo && latest.demo.wait)) return;
  const isOpen = dialog.hasAttribute("open");
  byId("effect").textContent = isOpen ? WAITING : "";
  wish(isOpen ? "wait" : "go-on");
}).observe(dialog, { attributeFilter: ["open"] });

export function showDemo(table) {
  latest = table;
  const { demo } = table;
  byId("about-demo").hidden = byId("window").hidden = !demo;
  if (!demo) return;
  const isLearning = "skip" in demo;
  byId("window-picture").hidden = isLearning;
  byId("demo-doing").textContent = doing(demo);
  if (!isLearning && byId("effect").textContent === WISHES.skip[1]) byId("effect").textContent = "";
  paint(byId("wishes"), [demo, isMarked], () => [
    Object.keys(WISHES).filter((name) => name in demo).map((name) => button(name, demo[name])),
    !isLearning && el("button", { "aria-pressed": String(isMarked), onclick: () => mark(!isMarked) }, _("What vision sees")),
  ]);
}

function doing(demo) {
  if ("skip" in demo) return _("Its owner is teaching the camera the board, as you would once.");
  // Translators: Drop is the demo's button.
  return demo.autoplay ? _("You are playing: tap Drop.") : _("The camera referees its players. Tap Drop to join in.");
}

function mark(marked) {
  isMarked = marked;
  showDemo(latest);
}

function button(name, isPossible) {
  const [label, effect] = WISHES[name];
  async function onclick() {
    if (!(await wish(name))) return;
    byId("effect").textContent = effect;
    if (name === "bump") mark(true);
  }
  return el("button", { class: ["skip", "drop"].includes(name) && "primary", disabled: !isPossible, onclick }, label);
}
