// What is laid over the page: one dialog at a time, and complaints.

import { byId, capital, el } from "./dom.js";
import { _, pgettext } from "./language.js";

const COMPLAINT_MS = 6000;

const dialog = byId("dialog");
let complaintTimer;

export function complain(text) {
  byId("toast").textContent = capital(text).replace(/(\P{Sentence_Terminal})$/u, "$1.");
  clearTimeout(complaintTimer);
  complaintTimer = setTimeout(withdrawComplaint, COMPLAINT_MS);
}

export function withdrawComplaint() {
  byId("toast").textContent = "";
}

export const closeDialog = () => dialog.close();

export const isShowing = (content) => dialog.hasAttribute("open") && dialog.contains(content || null);

export function openDialog(title, content, { leave = pgettext("button", "Close"), button } = {}) {
  const row = el("div", { class: "row" }, el("button", { onclick: closeDialog }, leave), button);
  dialog.replaceChildren(el("h2", { id: "dialog-title" }, title), el("div", {}, content), row);
  if (!dialog.hasAttribute("open")) dialog.showModal();
}

/** Whatever throws something away says so first. */
export function confirmFirst(question, label, deed) {
  const onclick = () => {
    closeDialog();
    deed();
  };
  const button = el("button", { class: "primary", onclick }, label);
  openDialog(question, [], { leave: _("No"), button });
}
