// The paired phones, and the invitation to another.

import { fetchJson, request } from "./api.js";
import { closeDialog, confirmFirst, isShowing, openDialog } from "./dialogs.js";
import { byId, card, el, paint } from "./dom.js";
import { _, locale } from "./language.js";

const CHECK_MS = 2000;
const LONGEST_NAME = 40;

let listed;

/** The table tells only that the list has changed, so it is fetched then. The demo has none. */
export async function showPhones({ phones: wanted }) {
  if (!wanted || wanted === listed) return;
  listed = wanted;
  const phones = await fetchJson("phones");
  if (listed !== wanted) return;
  if (!phones) listed = null;
  else paint(byId("phones"), phones, () => card(_("Phones"),
    el("ul", { class: "phones" }, phones.map(row)),
    el("button", { onclick: invite }, _("Pair another phone"))));
}

function row({ id, name: stored, paired, you }) {
  // Translators: The name of a phone of no known kind.
  const name = stored.replace(/^A phone(?=( \d+)?$)/, _("A phone"));
  const question = you ? _("Unpair this phone?") : _("Unpair {phone}?", { phone: name });
  const onclick = () => confirmFirst(question, _("Unpair it"), () => request(`phones/${id}`, "DELETE"));
  return el("li", {}, el("div", { class: "stack" },
    el("span", {}, you ? _("{phone} (this one)", { phone: name }) : name, el("small", {}, new Date(paired).toLocaleString(locale))),
    el("div", { class: "row" },
      el("button", { onclick: () => askName(id, name), "data-key": `rename ${id}` }, _("Rename")),
      el("button", { onclick, "data-key": `unpair ${id}` }, _("Unpair")))));
}

function askName(id, name) {
  const input = el("input", { "aria-label": _("Name"), placeholder: name, maxlength: LONGEST_NAME, required: true, autocomplete: "off", dir: "auto" });
  async function onsubmit(event) {
    event.preventDefault();
    closeDialog();
    await request(`phones/${id}`, "PATCH", { name: input.value });
  }
  const button = el("button", { class: "primary", form: "phone-name" }, _("Rename"));
  // Translators: {phone} is as in "Android 2".
  openDialog(_("A new name for {phone}", { phone: name }), el("form", { id: "phone-name", onsubmit }, input), { leave: _("Not now"), button });
}

async function invite() {
  const invitation = await fetchJson("invitation", "POST");
  if (!invitation) return;
  const { qr, address, code } = invitation;
  const shown = el("div", { class: "invitation" },
    el("img", { src: qr, alt: _("A QR code of the address and the code") }),
    // Translators: The code is shown below it.
    el("p", {}, _("Scan this, or open {address} and enter", { address })),
    el("b", {}, `${code.slice(0, 3)} ${code.slice(3)}`));
  openDialog(_("Pair another phone"), shown);
  if (await endsWhileShown(code, shown)) {
    const button = el("button", { class: "primary", onclick: invite }, _("Show a new code"));
    openDialog(_("Pair another phone"), el("p", { role: "status" }, _("That code no longer works.")), { button });
  }
}

/** A code ends after ten minutes, but also when a phone is unpaired or the table's clock is set. */
async function endsWhileShown(code, shown) {
  while (isShowing(shown)) {
    const inForce = await fetch("/api/invitation").then((response) => response.json()).catch(() => ({}));
    if ("code" in inForce && inForce.code !== code) return isShowing(shown);
    await new Promise((resume) => setTimeout(resume, CHECK_MS));
  }
  return false;
}
