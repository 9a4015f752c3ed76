// Playing from a keyboard: digits press the keypad's keys, and the focus goes where the game does.

import { complain } from "./dialogs.js";
import { byId } from "./dom.js";
import { _ } from "./language.js";

const SECOND_DIGIT_MS = 1000;
// The first of these that is on show is what the game is waiting for.
const AWAITED = [".doubt button", ".answers button", ".offering input", ".pad button", ".pad summary", ".moves .primary"];

const [tab, dialog] = [byId("table-tab"), byId("dialog")];
let isInUse = false;
let begun = null; // the key whose number has been typed, while a longer one may yet be meant
let timer;

const isOpen = () => dialog.hasAttribute("open");

const isOnShow = (control) => control.offsetParent && !control.matches("details:not([open]) button");

/** Move the focus to what the game awaits, if it is lost or the game `isAtNewStage`. */
export function followGame(isAtNewStage = false) {
  if (!isInUse || tab.hidden || isOpen()) return;
  const focused = document.activeElement;
  const isLost = focused === document.body || !isOnShow(focused);
  if (!isLost && !(isAtNewStage && tab.contains(focused))) return;
  const awaited = AWAITED.flatMap((selector) => [...tab.querySelectorAll(selector)]).find(isOnShow);
  if (awaited) awaited.focus({ preventScroll: true });
}

function numberKeys() {
  const keys = isOpen() ? dialog.querySelectorAll(".keys button") : tab.querySelectorAll(".keys button, .answers button, .pad button");
  return [...keys].filter((key) => /^\d+$/.test(key.textContent));
}

function forget() {
  clearTimeout(timer);
  begun = null;
}

function press(key) {
  forget();
  key.removeAttribute("aria-disabled"); // that guards a finger, which aims at a place and not at a number
  key.click();
}

/** A key that has been drawn anew since its number was begun belongs to another turn. */
function finish(key) {
  if (begun.isConnected) return press(key);
  forget();
  complain(_("the table has moved on: look again"));
}

function type(digit) {
  const keys = numberKeys();
  if (!keys.length) return forget();
  const number = (begun ? begun.textContent : "") + digit;
  const key = keys.find((each) => each.textContent === number);
  if (!key) {
    forget();
    // Translators: A number was typed that is not on the keypad.
    return complain(_("There is no key for {number}.", { number }));
  }
  if (begun) return finish(key);
  const folded = key.closest("details");
  if (folded) folded.open = true;
  key.focus();
  if (!keys.some((each) => each !== key && each.textContent.startsWith(number))) return press(key);
  begun = key;
  timer = setTimeout(() => finish(key), SECOND_DIGIT_MS);
}

addEventListener("keydown", (event) => {
  const { key, target, repeat, ctrlKey, altKey, metaKey } = event;
  isInUse = true;
  if (target.matches("input, select, textarea") || ctrlKey || altKey || metaKey || key === "Shift") return;
  if (/^\d$/.test(key)) {
    if (!repeat && (isOpen() || tab.offsetParent) && !document.documentElement.matches(".display")) type(key);
  } else if (begun && (key === "Enter" || key === " ")) {
    event.preventDefault();
    finish(begun);
  } else {
    forget();
  }
});

addEventListener("pointerdown", () => {
  isInUse = false;
  forget();
});

dialog.addEventListener("close", () => followGame());
