// What is laid over the page: one dialog at a time, and complaints.

import { byId, capital, el } from "./dom.js";
import { _, pgettext, wordingTag } from "./language.js";

const COMPLAINT_MS = 6000;
// A finger already on its way down was aimed at the buttons that were here before.
export const SETTLE_MS = 400;

const dialog = byId("dialog");
let complaintTimer;

function showToast(text, kind, ms) {
  Object.assign(byId("toast"), { textContent: text, className: kind });
  clearTimeout(complaintTimer);
  if (ms) complaintTimer = setTimeout(withdrawComplaint, ms);
}

export const complain = (text) => showToast(capital(text).replace(/(\P{Sentence_Terminal})$/u, "$1."), "", COMPLAINT_MS);

export const tell = (text) => showToast(text, "calm", COMPLAINT_MS);

export const withdrawComplaint = () => showToast("", "");

/** Say that no tap is wanted until the table has answered the last. */
export function showWaiting(isWaiting) {
  document.body.classList.toggle("waiting", isWaiting);
  showToast(isWaiting ? _("Finding out whether that tap counted…") : "", "calm");
}

export const closeDialog = () => dialog.close();

export const isShowing = (content) => dialog.hasAttribute("open") && dialog.contains(content || null);

export function openDialog(title, content, { leave = pgettext("button", "Close"), button } = {}) {
  const row = el("div", { class: "row" }, el("button", { onclick: closeDialog }, leave), button);
  dialog.lang = wordingTag();
  dialog.replaceChildren(el("h2", { id: "dialog-title" }, title), el("div", {}, content), row);
  if (!dialog.hasAttribute("open")) dialog.showModal();
}

/** Whatever throws something away says so first. */
export function confirmFirst(question, label, deed, detail) {
  const onclick = () => {
    closeDialog();
    deed();
  };
  const button = el("button", { class: "primary", onclick }, label);
  openDialog(question, detail && el("p", {}, detail), { leave: _("No"), button });
}
