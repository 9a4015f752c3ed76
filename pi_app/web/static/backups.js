// The Backup card: how old the last backup is, a download, and restoring one.

import { fetchJson } from "./api.js";
import { closeDialog, complain, isShowing, openDialog } from "./dialogs.js";
import { card, el, paint } from "./dom.js";
import { _, moment, ngettext } from "./language.js";

const LOOK_MS = 3000; // a backup can be made with no change at the table
const HOUR_MS = 3600 * 1000;
const STALE_HOURS = 30 * 24;
const PLACES = {
  // Translators: This and the next four say where the last backup is.
  stick: _("on the USB stick"),
  download: _("downloaded from this page"),
  disk: _("on another disk"),
  card: _("on the table's own card, which it would not outlive"),
  restored: _("which this table was restored from"),
};

const ages = el("div", { id: "last-backup" });
const restarting = el("p", {}, _("It will be back in a moment, with the backup in place."));

export const backupCard = card(_("Backup"),
  ages,
  el("p", { class: "faint" }, _("The games, names, settings and calibration, in case the table's memory card fails."), " ",
    _("A USB stick with a folder called “timedisk” gets a backup after each game.")),
  el("div", { class: "row" },
    el("a", { class: "button", href: "/api/backup", download: "" }, _("Download a backup")),
    el("button", { onclick: chooseBackup }, _("Restore a backup"))));

setInterval(() => backupCard.offsetParent && !document.hidden && showLastBackup(), LOOK_MS);

/** The table's absence is shown elsewhere, so a failure is passed over. */
export async function showLastBackup() {
  const last = await fetch("/api/backup/last").then((answer) => answer.ok && answer.json()).catch(() => null);
  if (!last) return;
  const lines = [last.on_card, last.off_card].filter(Boolean).map(({ at, place }) => ({
    age: ageOf(at),
    details: `${moment(at)}, ${PLACES[place]}`,
    isSafe: place !== "card" && hoursSince(at) < STALE_HOURS,
  }));
  const line = ({ age, details, isSafe }, index) =>
    el("p", {},
      el("b", { class: isSafe ? "good" : "bad" }, index ? _("Last backup off the card: {age}", { age }) : _("Last backup: {age}", { age })),
      el("small", {}, details));
  const isNews = paint(ages, lines, () => (lines.length ? lines.map(line) : el("b", { class: "bad" }, _("No backup has been made yet."))));
  if (isNews && isShowing(restarting)) closeDialog();
}

const hoursSince = (time) => Math.floor((Date.now() - new Date(time)) / HOUR_MS);

function ageOf(time) {
  const hours = hoursSince(time);
  if (hours < 1) return _("under an hour ago");
  if (hours < 48) return ngettext("{count} hour ago", "{count} hours ago", hours);
  return ngettext("{count} day ago", "{count} days ago", Math.floor(hours / 24));
}

const gamesIn = (count) => ngettext("{count} game", "{count} games", count);

async function chooseBackup() {
  const onchange = ({ target: { files: [file] } }) => file && check(`name=${encodeURIComponent(file.name)}`, file);
  const picker = el("input", { type: "file", accept: ".zip,application/zip", hidden: true, onchange });
  const onSticks = el("div", { class: "stack" });
  openDialog(_("Restore a backup"), [
    onSticks,
    el("button", { onclick: () => picker.click() }, _("Choose a ZIP file")),
    picker,
    el("p", { class: "faint" }, _("If your browser has unpacked the download, zip its folder again.")),
  ]);
  const choice = ({ path, made, games }) =>
    el("button", { onclick: () => check(`stick=${encodeURIComponent(path)}`) }, moment(made), games !== null && el("div", { class: "faint" }, gamesIn(games)));
  const found = (await fetchJson("backup/sticks")) || [];
  if (found.length) onSticks.append(el("p", {}, _("On the USB stick:")), ...found.map(choice));
}

/** Have the table read the backup, and tell what restoring it would do. */
async function check(source, file) {
  const found = await send(`check&${source}`, file, _("Reading the backup…"));
  if (!found) return;
  const { made, games, set_aside: setAside } = found;
  async function onclick() {
    if (!(await send(source, file, _("Restoring the backup…")))) return;
    openDialog(_("The table is starting again"), restarting);
  }
  openDialog(_("Restore the backup of {date}?", { date: moment(made) }), [
    el("p", {}, _("It holds {games}. The table will start again with the backup's games, settings and calibration.", { games: gamesIn(games) })),
    setAside > 0 && el("p", { class: "bad" }, ngettext(
      "{count} game at this table is not all in the backup. Download a backup first if you may want it back.",
      "{count} games at this table are not all in the backup. Download a backup first if you may want them back.", setAside)),
  ], { leave: _("No"), button: el("button", { class: "primary", onclick }, _("Restore it")) });
}

/** The table's account of the backup, or null if it refused, or if the dialog was closed meanwhile. */
async function send(query, file, waiting) {
  const status = el("p", { role: "status" }, waiting);
  openDialog(_("Restore a backup"), status);
  const answer = await fetch(`/api/restore?${query}`, { method: "POST", body: file })
    .then((response) => response.json())
    .catch(() => ({ error: _("The table is out of reach.") }));
  const isAwaited = isShowing(status);
  if (!answer.error) return isAwaited ? answer : null;
  if (isAwaited) closeDialog();
  complain(answer.error);
  return null;
}
