// Talking to the table.

import { complain, confirmFirst, showWaiting, tell, withdrawComplaint } from "./dialogs.js";
import { _ } from "./language.js";

const SILENCE_MS = 12000; // the table sends a beat every five seconds
const RETRY_MS = 1500;
const REPLY_MS = 6000; // the table gives its own answer up after four seconds
const STILL_IN_HAND = 504;

let unanswered = 0;

/** The response, or else the refusal. If the reply `isLost`, the request may have been granted. */
export async function send(path, method, body, signal) {
  const json = body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, { method, signal, ...json }).catch(() => null);
  if (!response || response.status === STILL_IN_HAND) return { error: _("The table is out of reach."), isLost: true };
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

/**
 * Ask for something on the strength of this table, which is refused if that is no longer so.
 * `what` names it for a person, in case the table asks whether it is meant.
 */
export async function act(table, action, what) {
  if (unanswered) {
    showWaiting(true);
    return false;
  }
  const { response, error, question } = await sendUntilAnswered({ view: table.view, id: Math.random().toString(36), ...action });
  if (question) confirmFirst(question, _("Count it too"), () => act(table, { ...action, again: true }), what);
  else if (!response) complain(error);
  return Boolean(response);
}

/** The table knows an action by its id, and does it only once. Meanwhile no other is taken. */
async function sendUntilAnswered(body) {
  function attempt() {
    const patience = new AbortController();
    setTimeout(() => patience.abort(), REPLY_MS);
    return send("act", "POST", body, patience.signal);
  }
  let answer = await attempt();
  if (!answer.isLost) return answer;
  showWaiting(++unanswered > 0);
  while ((answer = await attempt()).isLost) await new Promise((resume) => setTimeout(resume, RETRY_MS));
  showWaiting(--unanswered > 0);
  if (answer.response) tell(_("That tap counted."));
  return answer;
}

/** Put another game on the table, which asks first if one is under way. */
export function changeGame(latest, label, action, onChanged = () => {}) {
  async function change() {
    if (!(await act(latest(), action))) return;
    onChanged();
    location.hash = "table";
  }
  const { unfinished, game, devices } = latest();
  const isKept = game.played && !devices.journal;
  const question = isKept ? _("Leave the game in hand unfinished? History keeps it.") : _("Leave the game in hand unfinished?");
  if (unfinished) confirmFirst(question, label, change);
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
