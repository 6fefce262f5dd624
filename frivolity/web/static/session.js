// The socket to the gateway, which keeps itself open. requests/dispatch.py lists what it carries.

const LONGEST_WAIT = 4000;
const TURNED_AWAY = 4000;
const AFTER_A_LIMIT = 1000;

const events = new EventTarget();
const awaited = new Map();
let socket;
let retry;
let serial = 0;
let failures = 0;

/** The latest `hello`, and whether the socket that brought it is still open. */
export const session = { me: null, isConnected: false };

/** The gateway's `tokens` or `error`. */
export class Refused extends Error {
  constructor({ tokens, error, code, is_passing: isPassing }) {
    super(error ?? tokens[0]);
    Object.assign(this, { tokens, code, isPassing });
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

export function ask(request, ...args) {
  return new Promise((resolve, reject) => {
    if (!session.isConnected) throw lost();
    awaited.set(++serial, { resolve, reject });
    socket.send(JSON.stringify([serial, request, ...args]));
  });
}

/** Like `ask`, but it waits out a limit on rate, until the signal aborts. */
export async function patiently(signal, ...request) {
  for (;;) {
    try {
      return await ask(...request);
    } catch (error) {
      if (!error.isPassing) throw error;
      emit("delayed", error);
      await new Promise((resume) => setTimeout(resume, AFTER_A_LIMIT));
      if (signal.aborted) throw error;
    }
  }
}

export function connect() {
  abandon();
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket`);
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = ({ code, reason }) => {
    abandon();
    emit("offline", { reason: code === TURNED_AWAY && reason, failures });
    retry = setTimeout(connect, Math.min(200 * 2 ** failures++, LONGEST_WAIT) * (0.5 + Math.random() / 2));
  };
}

function abandon() {
  clearTimeout(retry);
  session.isConnected = false;
  if (socket) {
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
  for (const { reject } of awaited.values()) reject(lost());
  awaited.clear();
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
  } else {
    const { resolve, reject } = awaited.get(message.reply);
    awaited.delete(message.reply);
    if ("ok" in message) resolve(message.ok);
    else reject(new Refused(message));
  }
}

const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
const lost = () => new Refused({ error: "There is no connection just now.", code: 600 });

// A page that the browser puts aside for its Back button must give up its seat like any other.
addEventListener("pagehide", abandon);
addEventListener("pageshow", ({ persisted }) => persisted && connect());
