// How far the wizard has come.

import { el } from "./dom.js";
import { _, pgettext } from "./language.js";

export function progress(steps) {
  const done = steps.filter((step) => step.done);
  const next = steps.find((step) => !step.done);
  const learned = done.filter(({ picture }) => picture).at(-1);
  const place = next ? _("Step {step} of {steps}", { step: done.length + 1, steps: steps.length }) : _("Every step is done");
  return el("div", { class: "progress" },
    el("p", {}, el("small", {}, place), el("b", {}, next ? next.label : pgettext("wizard's last step", "Saving"))),
    learned && el("img", {
      src: `/api/kit/${learned.picture}`,
      alt: _("Last learned: {part}", { part: learned.label }),
      onerror: ({ target }) => target.remove(),
    }),
    el("div", { role: "progressbar", "aria-label": _("Steps done"), "aria-valuenow": done.length, "aria-valuemax": steps.length },
      steps.map((step) => el("i", { class: step.done ? "done" : step === next && "next" }))));
}
