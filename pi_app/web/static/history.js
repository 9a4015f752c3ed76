// Past games, each player's counts, and the disk's fairness.

import { act, changeGame, fetchJson } from "./api.js";
import { backupCard, showLastBackup } from "./backups.js";
import { closeDialog, confirmFirst, openDialog } from "./dialogs.js";
import { byId, capital, card, el, paint } from "./dom.js";
import { _, inOrder, locale, numeral, pgettext } from "./language.js";
import { LONGEST_NAME, notePlayers, playerName } from "./names.js";

const RECENT_GAMES = 5; // on a phone, the players come below the games
const MORE_GAMES = 50;
// The columns of each player's counts, by their keys, which are English in every language.
const COUNTS = {
  games: pgettext("column of counts", "Games"),
  "games won": pgettext("column of counts", "Games won"),
  rounds: pgettext("column of counts", "Rounds"),
  "rounds won": pgettext("column of counts", "Rounds won"),
  drops: pgettext("column of counts", "Drops"),
  fivers: pgettext("column of counts", "Fivers"),
  // Translators: Drops that went past the target.
  overshoots: pgettext("column of counts", "Overshoots"),
  spills: pgettext("column of counts", "Spills"),
  "sloppy-drops": pgettext("column of counts", "Sloppy-drops"),
};

const tab = byId("history-tab");
const opened = new Map(); // by each open game's number, its commentary
let latest, shownFor;
let isFetching = false;
let wanted = RECENT_GAMES;

/** Bring the tab up to date with the journal, one fetch at a time. */
export async function showHistory(tableNow) {
  latest = tableNow;
  const asked = `${wanted} ${latest().journal}`;
  if (isFetching || asked === shownFor) return;
  isFetching = true;
  showLastBackup();
  const past = await fetchJson(`history?latest=${wanted}`).finally(() => (isFetching = false));
  if (!past) return shownFor || paint(tab, null, () => backupCard); // a restore may be the cure
  shownFor = asked;
  notePlayers(past.players);
  paint(tab, past, () => columns(past));
  showHistory(latest);
}

function earlierGames(count, key) {
  const onclick = () => {
    wanted += MORE_GAMES;
    showHistory(latest);
  };
  return count > 0 && el("button", { "data-key": key, onclick }, _("Show earlier games ({count})", { count }));
}

const dayOf = (time) => new Date(time).toLocaleDateString(locale, { day: "numeric", month: "short", year: "numeric" });

const download = (path, label) => el("a", { class: "button", href: `/api/history/${path}` }, label);

const newestFirst = (games) => [...games].reverse();

const columns = ({ games, struck, earlier, earlier_struck, unreadable, players, spellings, merged, disk }) => [
  el("div", {},
    card(_("Past games"),
      !games.length && el("p", {}, _("No game has been played yet.")),
      newestFirst(games).map((each) => game(each, deeds(each))),
      earlierGames(earlier, "earlier"),
      unreadable.map((number) => el("p", {}, _("No. {number} cannot be read.", { number: String(number) }), " ", scoresheet(number))),
      games.length > 0 && download("games.csv", _("Download the games as CSV"))),
    // Translators: The heading above past games that have been cancelled, and count for nothing.
    struck.length > 0 && card(_("Struck out"),
      newestFirst(struck).map((each) => game(each, putBack(each))),
      earlierGames(earlier_struck, "earlier struck"))),
  el("div", {},
    players.length > 0 && card(_("Players"),
      counts(players, spellings),
      el("p", { class: "faint" }, _("Tap a name to change it, or to merge two. The table scrolls sideways.")),
      merged.map(merge),
      download("players.csv", _("Download the players as CSV"))),
    card(_("Is the disk fair?"), chart(disk.counts), el("p", {}, disk.words)),
    backupCard),
];

const scoresheet = (number) => download(`${number}/scoresheet`, _("Download the scoresheet"));

const button = (label, number, onclick, kind = "") =>
  el("button", { class: kind, "data-key": `${label} ${number}`, onclick }, label);

const setStruck = (number, struck) => act(latest(), { do: "strike", number, struck });

// Translators: A button that makes a game that was struck out count again.
const putBack = ({ game: number }) => button(_("Put it back"), number, () => setStruck(number, false));

const merge = ({ identity, name, into }) =>
  el("div", { class: "row" },
    el("p", {}, inOrder(_("{name}'s games count as {other}'s.", { name: playerName(name), other: playerName(into) }))),
    // Translators: A button that makes two players who were merged two again.
    button(_("Undo the merge"), identity, () => act(latest(), { do: "unmerge", identity })));

function deeds({ game: number, over }) {
  // Translators: A button that confirms that an unfinished game is to be resumed.
  const resume = () => changeGame(latest, _("Take it up"), { do: "resume", number });
  const question = _("Strike out no. {number}? It will count for nothing, until it is put back.", { number: String(number) });
  const strike = () => confirmFirst(question, _("Strike it out"), () => setStruck(number, true));
  return [!over && button(_("Carry on with it"), number, resume, "primary"), button(_("Strike out"), number, strike)];
}

function game({ game: number, begun, title, over, winner, scores }, buttons) {
  const commentary = el("ol", { class: "commentary" });
  const tell = (lines) => paint(commentary, lines, () => lines.map((line) => el("li", {}, inOrder(line))));
  async function ontoggle({ target }) {
    if (!target.open) return opened.delete(number);
    opened.set(number, opened.get(number) || []);
    const lines = await fetchJson(`history/${number}/commentary`);
    if (!lines || !opened.has(number)) return;
    opened.set(number, lines);
    tell(lines);
  }
  tell(opened.get(number) || []);
  const score = ({ player, text, won }) =>
    el("span", { class: won ? "won" : "" }, el("bdi", {}, playerName(player)), " ", el("span", {}, text));
  const result = winner ? _("{name} won", { name: playerName(winner) }) : _("Nobody won");
  return el("details", { class: "past", open: opened.has(number), ontoggle },
    el("summary", { "data-key": `game ${number}` },
      // Translators: Said of a game.
      el("b", {}, over ? inOrder(result) : _("Unfinished")),
      // Translators: A past game's number. Do not say "game", as in Game One and Game Two.
      el("small", {}, _("No. {number}", { number: String(number) }), ` · ${title} · ${dayOf(begun)}`),
      el("span", { class: "scores" }, scores.map(score))),
    el("div", { class: "row" }, buttons, scoresheet(number)),
    commentary);
}

function chart(byNumber) {
  const bars = Object.entries(byNumber);
  const most = Math.max(1, ...Object.values(byNumber));
  const even = Object.values(byNumber).reduce((sum, count) => sum + count) / bars.length;
  const tally = bars.map(([number, count]) => `${number}: ${numeral(count)}`).join(", ");
  const label = _("How often each number came. {counts}", { counts: tally });
  return el("figure", {},
    el("div", { class: "chart", role: "img", "aria-label": label, style: { "--even": even / most } },
      bars.map(([number, count]) =>
        el("div", { style: { "--share": count / most } }, el("small", {}, numeral(count)), el("i"), el("b", {}, number)))),
    el("figcaption", { class: "faint" }, _("Drops of each number. The dashed line is an even share.")));
}

function counts(players, spellings) {
  const labels = [...new Set(players.flatMap((player) => Object.keys(player.counts)))];
  const names = players.map(({ name }) => name);
  const row = ({ name, counts: own }) =>
    el("tr", {},
      el("th", { scope: "row" }, el("button", { onclick: () => askNewName(name, names, spellings) }, playerName(name))),
      labels.map((label) => el("td", {}, label in own && numeral(own[label]))));
  const byWins = [...players].sort((one, other) => other.counts["games won"] - one.counts["games won"]);
  return el("div", { class: "wide", tabindex: 0, role: "group", "aria-label": _("Each player's counts") },
    el("table", { class: "counts" },
      el("tr", {}, el("td"), labels.map((label) => el("th", { scope: "col" }, COUNTS[label] || capital(label)))),
      byWins.map(row)));
}

function spellingForm(name, spellings) {
  const [, spelling = ""] = Object.entries(spellings).find(([spelled]) => spelled === name) || [];
  const input = el("input", { value: spelling, placeholder: playerName(name), autocomplete: "off", autocapitalize: "words", spellcheck: "false" });
  function onsubmit(event) {
    event.preventDefault();
    closeDialog();
    act(latest(), { do: "spell", name, spelling: input.value });
  }
  return el("form", { class: "stack", onsubmit },
    el("label", { class: "stack" }, _("If the table says it wrongly, spell it as it sounds"), input),
    el("button", {}, _("Say it this way")));
}

function askNewName(name, names, spellings) {
  const others = names.filter((other) => other !== name);
  const input = el("input", { "aria-label": _("New name"), value: playerName(name), list: "others", maxlength: LONGEST_NAME, required: true, autocomplete: "off" });
  function onsubmit(event) {
    event.preventDefault();
    const isTyped = (each) => each.toLowerCase() === input.value.trim().toLowerCase();
    // "Rot" means the table's Red, unless somebody is really called that.
    const meant = !names.some(isTyped) && names.find((each) => isTyped(playerName(each)));
    const same = others.find((other) => other === meant || isTyped(other));
    const rename = () => act(latest(), { do: "rename", name, new_name: meant || input.value });
    closeDialog();
    if (!same) return rename();
    const question = _("Count {name}'s games as {other}'s?", { name: playerName(name), other: playerName(same) });
    confirmFirst(question, _("Merge them"), rename);
  }
  const form = el("form", { id: "renaming", class: "stack", onsubmit },
    input,
    el("datalist", { id: "others" }, others.map((other) => el("option", { value: playerName(other) }))),
    el("p", { class: "faint" }, _("Another player's name merges the two.")));
  const submit = el("button", { class: "primary", form: "renaming" }, _("Rename"));
  openDialog(_("Rename {name}", { name: playerName(name) }), el("div", { class: "stack" }, form, spellingForm(name, spellings)), { leave: _("Leave it"), button: submit });
}
