// The socket to the site, which keeps itself open. sockets.py says what it carries.

import { language, t } from "./i18n.js";

const LONGEST_WAIT = 4000;
/** The host sends something every 5 s. A hidden tab's timers run late, which only delays noticing. */
const LONGEST_SILENCE = 9000;
/** Longer than the host waits for any service. */
const LONGEST_ANSWER = 40_000;
const TURNED_AWAY = 4000;
const AFTER_A_LIMIT = 1000;
const MOST_SECONDS_HELD = 10;
/** What is done at a table is of its moment, so it is never held. */
const URGENT = ["call", "move", "resign", "say"];

const events = new EventTarget();
const awaited = new Map();
let socket;
/** To give up a silent socket, or to replace a lost one. */
let timer;
let serial = 0;
let failures = 0;
let followed = -Infinity;
/** The last request that is waiting out a limit. */
let held = null;

/** The latest `hello`, and whether the socket that brought it is still open. @type {Record<string, any>} */
export const session = { me: null, isConnected: false };

/** A problem, as the site words it. */
export class Refused extends Error {
  constructor({ code, params = {}, detail, is_temporary: isTemporary, retry_after: retryAfter }) {
    super(detail);
    Object.assign(this, { code, params, isTemporary, retryAfter });
  }
}

export function on(name, listener, signal) {
  events.addEventListener(name, (event) => listener(event.detail), { signal });
}

/** Now if there is a connection, and after each new one. */
export function whenConnected(action, signal) {
  on("connected", action, signal);
  if (session.isConnected) action();
}

/**
 * A request that meets a limit waits its turn, and later ones keep their order behind it.
 * @returns {Promise<any>}
 */
export function ask(...request) {
  if (URGENT.includes(request[0])) return send(...request);
  return held ? hold(request) : send(...request).catch((error) => (canWait(error) ? hold(request, error) : Promise.reject(error)));
}

function hold(request, refusal) {
  const attempt = async (error) => {
    if (error) {
      if (!canWait(error)) throw error;
      emit("delayed", error);
      await pause(error.retryAfter);
    }
    return send(...request).catch(attempt);
  };
  const answer = held ? held.then(() => attempt()) : attempt(refusal);
  const mine = answer.catch(() => {}).then(() => held === mine && (held = null));
  held = mine;
  return answer;
}

const canWait = ({ retryAfter }) => retryAfter > 0 && retryAfter <= MOST_SECONDS_HELD;

/** For at least so many seconds. Pages that were refused together come back apart. */
export const pause = (seconds) => new Promise((resume) => setTimeout(resume, 1000 * (seconds + Math.random())));

function send(operation, request = {}) {
  const number = ++serial;
  let late;
  return new Promise((resolve, reject) => {
    if (!session.isConnected) throw lost();
    awaited.set(number, { resolve, reject });
    socket.send(JSON.stringify([number, operation, request]));
    late = setTimeout(() => reject(unanswered()), LONGEST_ANSWER);
  }).finally(() => {
    clearTimeout(late);
    awaited.delete(number);
  });
}

/** Like `ask`, but it waits out whatever may pass, until the signal aborts. */
export async function patiently(signal, ...request) {
  for (;;) {
    try {
      return await ask(...request);
    } catch (error) {
      if (!error.isTemporary) throw error;
      emit("delayed", error);
      await new Promise((resume) => setTimeout(resume, AFTER_A_LIMIT));
      if (signal.aborted) throw error;
    }
  }
}

export function connect() {
  abandon();
  // A table's page is served by the table's host.
  const table = location.pathname.match(/^\/table\/(\w+)/)?.[1];
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket?language=${language}${table ? `&table=${table}` : ""}`);
  socket.onmessage = ({ data }) => {
    awaitBeat();
    receive(JSON.parse(data));
  };
  socket.onclose = ({ code, reason }) => reconnect({ reason: code === TURNED_AWAY && reason });
  awaitBeat();
}

function awaitBeat() {
  clearTimeout(timer);
  timer = setTimeout(reconnect, LONGEST_SILENCE, { wasSilent: true });
}

function reconnect(why) {
  abandon();
  emit("offline", { ...why, failures });
  timer = setTimeout(connect, Math.min(200 * 2 ** failures++, LONGEST_WAIT) * (0.5 + Math.random() / 2));
}

/** At once, unless the last try has just failed. */
function followTable() {
  abandon();
  timer = setTimeout(connect, performance.now() - followed < AFTER_A_LIMIT ? AFTER_A_LIMIT : 0);
  followed = performance.now();
}

function abandon() {
  clearTimeout(timer);
  session.isConnected = false;
  if (socket) {
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
  for (const { reject } of awaited.values()) reject(lost());
}

function receive(message) {
  if (message.event === "hello") {
    const isNew = !session.isConnected;
    Object.assign(session, message, { isConnected: true });
    failures = 0;
    emit("hello");
    if (isNew) emit("connected");
  } else if (message.event) {
    emit(message.event, message);
  } else if (message.problem?.code === "table_elsewhere") {
    followTable();
  } else if (awaited.has(message.reply)) {
    const { resolve, reject } = awaited.get(message.reply);
    if ("ok" in message) resolve(message.ok);
    else reject(new Refused(message.problem));
  }
}

const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
const lost = () => new Refused({ detail: t("The host cannot be reached just now. Try again in a moment."), code: "offline" });
const unanswered = () => new Refused({ detail: t("The host has not answered. Check whether it was done before you try again."), code: "unanswered" });

// A page that the browser puts aside for its Back button must give up its seat like any other.
addEventListener("pagehide", abandon);
addEventListener("pageshow", ({ persisted }) => persisted && connect());
