// The card that sets up a WLED strip and Home Assistant's MQTT broker.

import { fetchJson, send } from "./api.js";
import { isShowing, openDialog } from "./dialogs.js";
import { capital, card, el } from "./dom.js";
import { _ } from "./language.js";

const PLAIN_PORT = 1883;
const TLS_PORT = 8883;

export const houseCard = card(_("In the house"),
  el("p", { class: "faint" }, _("A WLED strip can be the ring of lights, and Home Assistant can follow the game.")),
  el("div", { class: "row" },
    el("button", { onclick: () => open(stripForm) }, _("Set up WLED")),
    el("button", { onclick: () => open(brokerForm) }, _("Set up Home Assistant"))));

const text = (value) => el("input", { value, autocapitalize: "off", autocomplete: "off", spellcheck: "false" });
const number = (value, min, max) => el("input", { type: "number", value, min, max, required: true });
const field = (label, input) => el("label", {}, label, el("span", { class: "row" }, input));

function stripForm({ wled: stored }) {
  const address = text(stored.wled);
  const pixels = number(stored.pixels || 24, 12, 150);
  return {
    title: "WLED",
    path: "wled",
    fields: [field(_("Address"), address), field(_("Pixels in the ring"), pixels)],
    body: () => ({ wled: address.value, pixels: pixels.valueAsNumber }),
  };
}

function brokerForm({ mqtt: stored }) {
  const [host, port, username] = [text(stored.host), number(stored.port, 1, 65535), text(stored.username)];
  const password = el("input", { type: "password", autocomplete: "new-password" });
  const tls = el("input", { type: "checkbox", checked: stored.tls });
  tls.addEventListener("change", () => {
    if ([PLAIN_PORT, TLS_PORT].includes(port.valueAsNumber)) port.value = tls.checked ? TLS_PORT : PLAIN_PORT;
  });
  return {
    title: "Home Assistant",
    path: "mqtt",
    fields: [
      field(_("Address of the MQTT broker"), host),
      // Translators: A network's port number.
      field(_("Port"), port),
      field(_("Username"), username),
      field(_("Password"), password),
      stored.has_password && el("p", { class: "faint" }, _("A password is stored. Type it again if you change anything else.")),
      el("fieldset", {}, el("label", {}, tls, _("Encrypt with TLS"))),
    ],
    body: () => ({ host: host.value, port: port.valueAsNumber, username: username.value, password: password.value, tls: tls.checked }),
  };
}

async function open(makeForm) {
  const stored = await fetchJson("house");
  if (!stored) return;
  const { title, path, fields, body } = makeForm(stored);
  const status = el("p", { role: "status" });
  const button = el("button", { class: "primary", form: "house-form" }, _("Try and save"));
  const tell = (words, kind) => Object.assign(status, { textContent: words, className: kind });

  async function onsubmit(event) {
    event.preventDefault();
    button.disabled = true;
    tell(_("Trying it…"), "faint");
    const { error } = await send(`house/${path}`, "PUT", body());
    button.disabled = false;
    if (error) tell(capital(error), "bad").scrollIntoView({ block: "nearest" });
    else if (isShowing(status)) openDialog(title, el("p", {}, _("Saved. The table is starting again, and keeps your game.")));
  }

  const hint = el("p", { class: "faint" }, _("An empty address turns it off. Saving starts the table again."));
  openDialog(title, el("form", { id: "house-form", class: "stack", onsubmit }, fields, hint, status), { button });
}
