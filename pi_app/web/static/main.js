// Pairing, the tabs, and passing each view of the table to the parts that show it.

import { follow, request } from "./api.js";
import { isSpeaking, keepSpeechOverReload, showCaptions } from "./captions.js";
import { closeDialog } from "./dialogs.js";
import { byId, el } from "./dom.js";
import { showFootage } from "./footage.js";
import { showHistory } from "./history.js";
import { followGame } from "./keyboard.js";
import { _, language, languages, noteGameLanguage, tagOf } from "./language.js";
import { notePlayers } from "./names.js";
import { openNewGame } from "./new-game.js";
import { measureRoom } from "./room.js";
import { openRules } from "./rules.js";
import { showSetUp } from "./set-up.js";
import { showSounds } from "./sounds.js";
import { isDisplay, showTable } from "./table.js";

const VERSION = 1;
const TABS = { table() {}, "new-game": openNewGame, history: showHistory, rules: openRules, "set-up": openSetUp };
const KINDS = ["iPhone", "iPad", "Android", "TV", "Windows", "Mac", "Linux"];

let table = null;
let isReloading = false;

function openSetUp(latest) {
  showFootage();
  showSounds(latest);
}

function reveal(name) {
  document.querySelectorAll("main > section").forEach((tab) => (tab.hidden = tab.id !== `${name}-tab`));
  document.querySelector("nav").hidden = name === "pair";
  byId("globe").hidden = name === "pair" || isDisplay || languages.length < 2;
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === `#${name}` && "page");
  }
}

const tabName = () => Object.keys(TABS).find((name) => location.hash === `#${name}`) || "table";

function openTab() {
  if (!table) return;
  reveal(tabName());
  TABS[tabName()](() => table);
  measureRoom();
  followGame();
}

function onTable(next) {
  if (next.version !== VERSION) return location.reload(); // timedisk was upgraded meanwhile
  if (next.language !== language) return takeUpLanguage();
  const before = table;
  table = next;
  noteGameLanguage(table.game_language);
  notePlayers(table.game.seats);
  byId("offline").hidden = true;
  showSetUp(table);
  // The forms arrive when the wizard hands over to the game.
  if (!before || (!before.forms.length && table.forms.length)) openTab();
  else if (tabName() === "history") showHistory(() => table);
  showTable(table);
  showCaptions(table);
}

/** The server writes the page in the table's language. Each further view would begin the load again. */
function takeUpLanguage() {
  if (isReloading) return;
  isReloading = true;
  keepSpeechOverReload();
  location.reload();
}

async function onUnpaired() {
  if (table) return location.reload(); // which also forgets all that it was shown
  byId("offline").hidden = true;
  reveal("pair");
  await takeCodeFromLink();
}

async function pair(code) {
  const name = KINDS.find((kind) => navigator.userAgent.includes(kind)) || "";
  if (await request("pair", "POST", { code, name })) reconnect();
}

async function takeCodeFromLink() {
  const [, code] = location.hash.match(/^#code=(\d+)$/) || [];
  if (!code) return;
  history.replaceState(null, "", `/${location.search}`);
  await pair(code);
}

function onLost() {
  const isSkipping = table && table.demo && "skip" in table.demo && !table.demo.skip;
  byId("offline").textContent = isSkipping ? _("Learning the rest of the board…") : _("The table is out of reach. Trying again…");
  byId("offline").hidden = false;
}

const reconnect = follow({ onTable, onUnpaired, onLost, isHeard: isSpeaking, isDisplay });

byId("language").append(...languages.map(([code, name]) =>
  el("option", { value: code, lang: tagOf(code), selected: code === language }, name)));
byId("language").addEventListener("change", async ({ target }) => {
  if (!(await request("act", "POST", { do: "language", language: target.value }))) target.value = language;
});

byId("pair").addEventListener("submit", (event) => {
  event.preventDefault();
  pair(byId("code").value);
});

addEventListener("hashchange", () => {
  closeDialog();
  scrollTo(0, 0);
  if (table) openTab();
  else takeCodeFromLink();
});
