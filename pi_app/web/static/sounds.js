// The family's own sounds: adding one, listening to it, and removing it.

import { fetchJson, request } from "./api.js";
import { complain, confirmFirst, withdrawComplaint } from "./dialogs.js";
import { byId, card, el, paint } from "./dom.js";
import { _, pgettext } from "./language.js";
import { playerName } from "./names.js";

const audio = new Audio();
const limits = el("p", { class: "faint" });
const list = el("ul", { class: "stack" });
const occasion = el("select", {});
const seated = el("datalist", { id: "sound-players" });
const player = el("input", { list: seated.id, placeholder: _("Everybody"), autocomplete: "off" });
// An iPhone offers no sound files for "audio/*" alone.
const picker = el("input", { type: "file", accept: "audio/*,.m4a,.mp3,.ogg,.opus,.wav", hidden: true, onchange: add });
const adder = el("button", { onclick: () => picker.click() }, _("Add a recording"));
const status = el("p", { role: "status" });

let megabytes;

byId("sounds").append(card(_("Your own sounds"), limits,
  el("div", { class: "stack" }, list,
    el("label", { class: "stack" }, _("Occasion"), occasion),
    el("label", { class: "stack" }, _("For which player"), player),
    seated, adder, picker, status)));

export async function showSounds(latest) {
  const names = latest ? latest().game.seats.map(({ name }) => playerName(name)) : null;
  if (names) paint(seated, names, () => names.map((value) => el("option", { value })));
  const found = await fetchJson("sounds");
  if (!found) return;
  const { occasions, sounds, most_seconds: seconds } = found;
  megabytes = found.most_megabytes;
  limits.textContent = _("A recording can take the place of a chime. It may last {seconds} seconds, in an m4a, mp3, ogg or wav file of up to {megabytes} MB.", { seconds, megabytes });
  paint(occasion, occasions, () => Object.entries(occasions).map(([value, title]) => el("option", { value }, title)));
  paint(list, sounds, () => sounds.map((sound) => row(sound, occasions)));
}

function row({ name, occasion: kind, player: whose, fault }, occasions) {
  const path = `sounds/${encodeURIComponent(name)}`;
  const title = whose ? _("{occasion}, only for {name}", { occasion: occasions[kind], name: whose }) : occasions[kind];
  const remove = () => confirmFirst(_("Remove {file} for good?", { file: name }), pgettext("sound", "Remove"), async () => {
    await request(path, "DELETE");
    showSounds();
  });
  return el("li", {},
    el("p", {}, fault ? el("span", { class: "bad" }, fault) : title, el("small", {}, name)),
    el("div", { class: "row" },
      !fault && el("button", { "data-key": `hear ${name}`, onclick: () => listen(path) }, pgettext("sound", "Listen")),
      el("button", { "data-key": `remove ${name}`, onclick: remove }, pgettext("sound", "Remove"))));
}

function listen(path) {
  audio.src = `/api/${path}`;
  audio.play().catch(({ name }) => name === "AbortError" || complain(_("The sound could not be played.")));
}

async function add() {
  const [file] = picker.files;
  if (!file) return;
  adder.disabled = true;
  status.textContent = _("Adding the sound…");
  const { error } = await upload(file);
  if (error) complain(error);
  else withdrawComplaint();
  await showSounds();
  picker.value = status.textContent = ""; // so that the same file can be chosen again
  adder.disabled = false;
}

function upload(body) {
  // A browser sends all of a file before it reads the refusal.
  if (body.size > megabytes * 1e6) return { error: _("The file is over {megabytes} MB. Record a shorter one.", { megabytes }) };
  return fetch(`/api/sounds?${new URLSearchParams({ occasion: occasion.value, player: player.value })}`, { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ error: _("The table is out of reach.") }));
}
