// The operator's page. Everything on it is an admin call, made as the signed-in account.

import { askToSignIn } from "./account.js";
import { h } from "./dom.js";
import { Panel, button, card, dialog, field, form, notice, tag } from "./parts.js";
import { pathOf, setTitle } from "./router.js";
import { explain, label } from "./sentences.js";
import { ask, session, whenConnected } from "./session.js";
import { swap } from "./swap.js";
import { attempt, toast } from "./toast.js";

const REFRESH = 5000;
const PAGE = 20;
const SWITCHES = {
  graceful_restart: "It logs in again. Its tables carry on.",
  restart: "It stops and starts again. Its tables are kept.",
  graceful_shutdown: "It logs out, and stops once its tables have closed.",
  shutdown: "It stops at once. Its tables are kept for the next start.",
};

const call = (jid, name, ...args) => ask("admin", jid, `admin.${name}`, args);

export function adminPage(main, { signal }) {
  const panels = new Map();
  const timer = setInterval(() => session.isConnected && refresh(), REFRESH);
  signal.addEventListener("abort", () => clearInterval(timer));
  setTitle("Operator");

  whenConnected(() => {
    ask("look_away");
    panels.clear();
    const services = Object.keys(session.me?.administers ?? {});
    if (!services.length) {
      swap(main, notice("For operators", "Sign in with an account that is listed under admins.", button("Sign in", askToSignIn, { class: "primary" })));
      return;
    }
    for (const key of ["links", ...services]) panels.set(key, new Panel());
    swap(main,
      h("div", { class: "heading" }, h("div", {}, h("h1", {}, "Operator")),
        button("Reload the configuration", async () => command(await anyOf(services), "reload"))),
      h("div", { class: "services" }, [...panels.values()].map((panel) => panel.box)));
    refresh();
  }, signal);

  function refresh() {
    const services = [...panels.keys()].slice(1);
    if (!services.length) return;
    anyOf(services).then((jid) => call(jid, "links")).then((links) =>
      panels.get("links")?.show(links, () => card("Links", h("ul", { class: "rows" }, Object.entries(links).map(([jid, state]) =>
        h("li", {}, h("div", {}, jid), tag(state, state === "up" ? "good" : "bad")))))), console.warn);
    for (const jid of services) {
      call(jid, "status").catch((error) => ({ problem: explain(error) }))
        .then((status) => panels.get(jid)?.show(status, () => service(jid, status, refresh)));
    }
  }
}

/** Calls about the whole host can go to any service that answers. */
const anyOf = (services) =>
  Promise.any(services.slice(0, 3).map((jid) => call(jid, "status").then(() => jid))).catch(() => services.at(-1));

const command = (jid, name, ...args) => attempt(call(jid, name, ...args).then((reply) => toast(`${jid}: ${reply}`)));

function service(jid, status, refresh) {
  const role = session.me.administers[jid];
  return card(jid.split("/")[0], facts({ role, ...status }),
    "online" in status && h("div", { class: "row" },
      role === "parlor" && button("Tables", () => showTables(jid)),
      button("Bots", () => attempt(call(jid, "list_bots").then((bots) => dialog("Bots", lines(bots))))),
      button("Announce", () => askToAnnounce(jid)),
      button(status.online ? "Take offline" : "Put online", () => command(jid, "online", !status.online).then(refresh), { "data-key": "online" }),
      button("Stop or restart", () => askToSwitch(jid, SWITCHES))));
}

function showTables(parlor) {
  const rows = h("ul", { class: "rows" });
  const more = button("Show more", () => attempt(addPage()));
  dialog("Tables", rows, more);
  attempt(addPage());

  async function addPage() {
    const referees = await call(parlor, "list_tables", rows.children.length);
    more.hidden = referees.length <= PAGE;
    rows.append(...(await Promise.all(referees.slice(0, PAGE).map(tableRow))));
    if (!rows.children.length) rows.replaceWith(h("p", { class: "muted" }, "There are none."));
  }
}

async function tableRow(referee) {
  const id = referee.split("/")[1];
  const status = await call(referee, "status").catch(() => ({ state: "no answer" }));
  const onclick = ({ target }) => target.closest("dialog").close();
  return h("li", {}, h("div", {}, h("a", { href: pathOf("table", id), onclick }, id)), tag(status.state),
    button("Manage", () => attempt(showTable(referee))));
}

async function showTable(referee) {
  const [status, players, bots, seats] = await Promise.all(["status", "players", "bots", "seats"].map((name) => call(referee, name)));
  const held = await Promise.all((seats.gameseats ?? seats.occupiedseats).map((id) => call(referee, "seat", id)));
  dialog(referee, facts({ ...status, players, bots }), h("h3", {}, "Seats"),
    facts(Object.fromEntries(held.map((seat) => [seat.id, seat.players]))),
    h("div", { class: "row" }, button("Announce", () => askToAnnounce(referee)),
      button("Close the table", () => askToSwitch(referee, { shutdown: "The table closes, and its game ends unfinished." }))));
}

function askToAnnounce(jid) {
  const box = dialog("Announce", form({ class: "stack" }, ({ text }) => command(jid, "announce", text).then(() => box.close()),
    field("Message", h("input", { name: "text", required: true, autofocus: true })), h("button", { class: "primary" }, "Send")));
}

function askToSwitch(jid, effects) {
  const box = dialog(jid, h("ul", { class: "rows" }, Object.entries(effects).map(([name, effect]) =>
    h("li", {}, h("div", { class: "muted" }, effect), button(label(name), () => command(jid, name).then(() => box.close()))))));
}

const lines = (texts) => (texts.length ? texts.map((text) => h("div", {}, text)) : "none");

function facts(struct) {
  const spell = (value) =>
    typeof value !== "object" ? String(value) : lines(Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join(": ")));
  return h("dl", { class: "facts" }, Object.entries(struct).map(([key, value]) => [h("dt", {}, label(key)), h("dd", {}, spell(value))]));
}
