// Talking to the table.

import { complain, confirmFirst, withdrawComplaint } from "./dialogs.js";
import { _ } from "./language.js";

const SILENCE_MS = 12000; // the table sends a beat every five seconds
const RETRY_MS = 1500;

/** The response, or else the refusal. */
async function send(path, method, body) {
  const json = body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, { method, ...json }).catch(() => null);
  if (!response) return { error: _("The table is out of reach.") };
  const unexplained = () => ({ error: _("The table could not answer (error {status}).", { status: response.status }) });
  if (!response.ok) return response.json().catch(unexplained);
  if (method !== "GET" && !(body && body.do === "time")) withdrawComplaint();
  return { response };
}

/** The response, or null once the reason has been shown. */
export async function request(path, method = "GET", body) {
  const { response, error } = await send(path, method, body);
  if (!response) complain(error);
  return response || null;
}

export async function fetchJson(path, method) {
  const response = await request(path, method);
  return response && response.json();
}

/** Ask for something on the strength of this table, which is refused if that is no longer so. */
export async function act(table, action) {
  const { response, error, question } = await send("act", "POST", { view: table.view, ...action });
  if (question) confirmFirst(question, _("Count it too"), () => act(table, { ...action, again: true }));
  else if (!response) complain(error);
  return Boolean(response);
}

/** Put another game on the table, which asks first if one is under way. */
export function changeGame(latest, label, action) {
  const change = async () => (await act(latest(), action)) && (location.hash = "table");
  if (latest().unfinished) confirmFirst(_("Leave the game in hand unfinished? History keeps it."), label, change);
  else change();
}

/**
 * Follow the table through sleep, lost Wi-Fi and restarts. Returns a way to start afresh.
 * A browser has six connections to a host, so a hidden tab gives its own up unless it `isHeard`.
 */
export function follow({ onTable, onLost, onUnpaired, isHeard, isDisplay }) {
  let events, timer;

  function after(ms, deed) {
    clearTimeout(timer);
    timer = setTimeout(deed, ms);
  }

  function letGo() {
    clearTimeout(timer);
    if (events) events.close();
    events = null;
  }

  async function recover() {
    const failed = events;
    failed.close();
    after(RETRY_MS, connect);
    // An EventSource does not say why it failed.
    const response = await fetch("/api/phones").catch(() => null);
    if (events !== failed) return;
    if (response && response.status === 401) {
      letGo();
      onUnpaired();
    } else {
      onLost();
    }
  }

  const expectMore = () => after(SILENCE_MS, recover);

  function connect() {
    letGo();
    if (document.hidden && !isHeard()) return;
    events = new EventSource(isDisplay ? "/api/events?display" : "/api/events");
    events.onerror = recover;
    events.onopen = () => send("act", "POST", { do: "time", seconds: Date.now() / 1000 }); // a Pi has no clock
    events.addEventListener("beat", expectMore);
    events.onmessage = (event) => {
      expectMore();
      onTable(JSON.parse(event.data));
    };
    expectMore();
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  connect();
  return connect;
}
