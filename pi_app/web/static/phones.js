// The paired phones, and the invitation to another.

import { fetchJson, request } from "./api.js";
import { confirmFirst, openDialog } from "./dialogs.js";
import { byId, card, el, paint } from "./dom.js";
import { _, locale } from "./language.js";

let listed;

/** The table tells only their ids, so the list is fetched when those change. The demo has none. */
export async function showPhones({ phones: ids }) {
  if (!ids || String(ids) === listed) return;
  const wanted = (listed = String(ids));
  const phones = await fetchJson("phones");
  if (listed !== wanted) return;
  if (!phones) listed = null;
  else paint(byId("phones"), phones, () => card(_("Phones"),
    el("ul", { class: "phones" }, phones.map(row)),
    el("button", { onclick: invite }, _("Pair another phone"))));
}

function row({ id, name: stored, paired, you }) {
  // Translators: The name of a phone of no known kind.
  const name = stored === "A phone" ? _("A phone") : stored;
  const question = you ? _("Unpair this phone?") : _("Unpair {phone}?", { phone: name });
  const onclick = () => confirmFirst(question, _("Unpair it"), () => request(`phones/${id}`, "DELETE"));
  return el("li", {},
    el("span", {}, you ? _("{phone} (this one)", { phone: name }) : name, el("small", {}, new Date(paired).toLocaleString(locale))),
    el("button", { onclick }, _("Unpair")));
}

async function invite() {
  const invitation = await fetchJson("invitation", "POST");
  if (!invitation) return;
  const { qr, address, code } = invitation;
  openDialog(_("Pair another phone"), el("div", { class: "invitation" },
    el("img", { src: qr, alt: _("A QR code of the address and the code") }),
    // Translators: The code is shown below it.
    el("p", {}, _("Scan this, or open {address} and enter", { address })),
    el("b", {}, `${code.slice(0, 3)} ${code.slice(3)}`)));
}
