// The footage of doubtful calls: a list, a player, downloads, and deleting it.

import { fetchJson, request } from "./api.js";
import { confirmFirst, isShowing, openDialog } from "./dialogs.js";
import { byId, card, el, paint } from "./dom.js";
import { _, moment, ngettext, numeral, pgettext } from "./language.js";

const LISTED_AT_FIRST = 3;
const LISTED_MORE = 20;

let wanted = LISTED_AT_FIRST;

export async function showFootage() {
  const clips = await fetchJson("footage");
  if (!clips) return;
  const earlier = clips.length - wanted;
  const showEarlier = () => {
    wanted += LISTED_MORE;
    showFootage();
  };
  const megabytes = Math.ceil(clips.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6);
  const deleteAll = () => confirmFirst(_("Delete all the footage for good?"), _("Delete it"), () => remove("footage"));
  paint(byId("footage"), [clips, wanted], () => card(_("Footage of doubtful calls"),
    el("p", { class: "faint" }, _("When a call is corrected or asked about, the table keeps a few seconds of the board. It is sent nowhere.")),
    el("p", {}, clips.length
      ? ngettext("{count} clip is kept, in {megabytes} MB.", "{count} clips are kept, in {megabytes} MB.", clips.length, { megabytes })
      : _("No footage is kept.")),
    clips.length > 0 && [
      el("ul", { class: "phones" }, clips.slice(-wanted).reverse().map(row)),
      earlier > 0 && el("button", { "data-key": "earlier", onclick: showEarlier }, _("Show earlier clips ({count})", { count: earlier })),
      el("div", { class: "row" },
        el("a", { class: "button", href: "/api/footage.zip", download: "" }, _("Download all")),
        el("button", { onclick: deleteAll }, _("Delete all"))),
    ]));
}

async function remove(path) {
  await request(path, "DELETE");
  showFootage();
}

function dropName(drop) {
  if (typeof drop === "number") return numeral(drop);
  // Translators: What a filmed throw turned out to be, after "Settled:" or "Seen:".
  if (drop === "spill") return pgettext("footage", "a spill");
  return drop === "sloppy" ? pgettext("footage", "a sloppy-drop") : pgettext("footage", "no drop");
}

function titleOf({ candidates, settled, call }) {
  const seen = candidates.length > 0 && _("Seen: {drop}.", { drop: dropName(candidates[0]) });
  return [seen, settled ? _("Settled: {drop}.", { drop: dropName(call) }) : _("Never settled.")].filter(Boolean).join(" ");
}

const row = (clip) =>
  el("li", {},
    el("span", {}, titleOf(clip), el("small", {}, moment(clip.kept))),
    el("button", { "data-key": `clip ${clip.number}`, onclick: () => watch(clip) }, pgettext("footage", "Watch")));

async function watch(clip) {
  const path = `footage/${clip.number}`;
  const screen = el("div", { class: "stack" }, el("p", { role: "status" }, _("Fetching the clip…")));
  const deleteIt = () => confirmFirst(_("Delete this clip for good?"), _("Delete it"), () => remove(path));
  openDialog(titleOf(clip), [
    screen,
    el("div", { class: "row" },
      el("a", { class: "button", href: `/api/${path}.mp4`, download: "" }, pgettext("footage", "Download")),
      el("button", { onclick: deleteIt }, pgettext("footage", "Delete"))),
  ]);
  const frames = await fetchJson(`${path}/frames`);
  screen.replaceChildren(...(frames ? player(frames) : []));
}

/** No browser plays the clips' kind of video, so the table sends their frames. It plays once. */
function player(frames) {
  const picture = el("img", { class: "camera", alt: _("The footage of the call") });
  const slider = el("input", { type: "range", max: frames.length - 1, value: 0, "aria-label": _("Moment in the clip") });
  let timer;
  function show(index) {
    clearTimeout(timer);
    picture.src = frames[index].picture;
    slider.value = index;
  }
  function playFrom(index) {
    show(index);
    const next = frames[index + 1];
    if (next) timer = setTimeout(() => isShowing(picture) && playFrom(index + 1), (next.t - frames[index].t) * 1000);
  }
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  playFrom(0);
  return [picture, el("div", { class: "player" }, el("button", { onclick: () => playFrom(0) }, pgettext("footage", "Replay")), slider)];
}
