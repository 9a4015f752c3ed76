// All that the table says: written down, and spoken by the browser if that is turned on.

import { complain } from "./dialogs.js";
import { byId, el } from "./dom.js";
import { _, inOrder, isSameLanguage, language, tagOf } from "./language.js";

const KEPT = 60;
const MOST_WAITING = 3; // a slower voice than the table's must not fall ever further behind

const isOnTheTablesComputer = ["127.0.0.1", "localhost"].includes(location.hostname);

const log = byId("captions");
const toggle = byId("speech");
const offer = byId("hear");
const voice = window.speechSynthesis;
let heard = { run: null, id: 0, hushes: 0 };
let last = { spoken: _("Speech is on."), language };
let waiting = 0;
let isWanted = false;
let manner = { rate: 1, volume: 1 };

export const isSpeaking = () => toggle.getAttribute("aria-pressed") === "true";

const showLatest = () => (log.scrollTop = log.scrollHeight);
if (window.ResizeObserver) new ResizeObserver(showLatest).observe(log);

// A browser's other voices send their words, and so the players' names, away to be spoken.
const localVoices = () => voice.getVoices().filter((each) => each.localService);
const showOffer = () => (offer.hidden = !(isWanted && localVoices().length) || hasChosen || isSpeaking());

if (voice) {
  voice.onvoiceschanged = showOffer;
  voice.getVoices(); // Chrome begins to list them only when first asked
}

toggle.addEventListener("click", () => {
  hasChosen = true;
  turnSpeech(!isSpeaking());
});
offer.addEventListener("click", () => turnSpeech(true));

// The page is loaded anew for another language, and that should not silence it.
const before = history.state || {};
if (voice && before.isSpeaking) toggle.setAttribute("aria-pressed", true);
let hasChosen = Boolean(before.hasChosen);
history.replaceState(null, "");

export const keepSpeechOverReload = () => history.replaceState({ isSpeaking: isSpeaking(), hasChosen }, "");

function turnSpeech(on) {
  if (on && !localVoices().length) {
    return complain(_("This browser has no voice that works without the internet, so the words are only shown."));
  }
  offer.hidden = true;
  toggle.setAttribute("aria-pressed", on);
  voice.cancel();
  // A browser lets a page speak only if its first words come of a tap.
  if (on) speak(last);
}

export function showCaptions({ view, captions, hushes, speak: isNeeded, speed, volume }) {
  toggle.hidden = !voice || document.documentElement.classList.contains("display");
  if (!isNeeded && !hasChosen && isSpeaking()) turnSpeech(false); // the table has its voice back
  isWanted = Boolean(voice) && isNeeded && isOnTheTablesComputer;
  showOffer();
  manner = { rate: speed, volume: isNeeded ? volume : 1 };
  const [run] = view.split("-");
  const isCatchingUp = run !== heard.run;
  if (isCatchingUp) log.replaceChildren();
  const fresh = captions.filter(({ id }) => isCatchingUp || id > heard.id);
  if (isSpeaking()) {
    if (hushes !== heard.hushes) voice.cancel();
    fresh.filter(({ hushed }) => !hushed).slice(-2).forEach(speak);
  }
  heard = { run, id: captions.length ? captions.at(-1).id : 0, hushes };
  last = captions.at(-1) || last;
  log.append(...fresh.map((caption) => el("p", { lang: tagOf(caption.language) }, inOrder(caption.text))));
  while (log.childElementCount > KEPT) log.firstChild.remove();
  if (fresh.length) showLatest();
}

function speak(caption) {
  const local = localVoices().sort((one, other) => other.default - one.default);
  if (!local.length) return;
  if (!voice.speaking) waiting = 0;
  if (waiting++ >= MOST_WAITING) voice.cancel();
  const words = Object.assign(new SpeechSynthesisUtterance(caption.spoken), manner);
  words.voice = local.find((each) => isSameLanguage(each.lang, caption.language)) || local[0];
  words.lang = tagOf(caption.language);
  words.onend = words.onerror = () => (waiting = Math.max(waiting - 1, 0));
  words.addEventListener("error", ({ error }) => error === "not-allowed" && turnSpeech(false));
  voice.speak(words);
}
