// The host's links, services and tables. Everything here is an admin call, made as the visitor.

import { entry, headingOf, rowOf } from "../club/layout.js";
import { listOf, liveBox, pagedList } from "../club/loading.js";
import { markedName, me } from "../club/people.js";
import { actionButton, askFor, muted, textField, warning } from "../club/widgets.js";
import { h } from "../dom.js";
import { button, card, dialog, tag, untilClosed } from "../parts.js";
import { pathOf } from "../router.js";
import { label, list } from "../sentences.js";
import { ask } from "../session.js";
import { toast } from "../toast.js";

/** @typedef {Record<string, any>} Status */

const PAGE = 20;
/** For each call, its button and what it does. */
const SWITCHES = {
  graceful_restart: ["Log in again", "Its tables carry on."],
  restart: ["Restart", "It stops and starts again. Its tables are kept."],
  graceful_shutdown: ["Wind down", "It logs out, and stops once its tables have closed."],
  shutdown: ["Stop", "It stops at once. Its tables are kept for the next start."],
};
/** Words for the members of a status. Those with none say what another already does. */
const WORDS = {
  agentstate: "Referee",
  bots_running: "Bots playing",
  bots_started: "Bots since the start",
  games_completed: "Games finished",
  held: "Held games",
  ladders_rebuilding: "Ladders being rebuilt",
  last_activity_at: "Last activity",
  last_new_bot: "",
  last_new_table: "",
  last_new_bot_at: "Latest bot",
  last_new_table_at: "Latest table",
  online: "Open for new games",
  startup_at: "",
  startup_time: "Running since",
  store: "Storage",
  tables_running: "Open tables",
  tables_started: "Tables since the start",
};

/** @type {(jid: string, name: string, ...args: unknown[]) => Promise<any>} */
const call = (jid, name, ...args) => ask("admin", { jid, method: `admin.${name}`, args });

/** @type {(jid: string, name: string, ...args: unknown[]) => Promise<void>} */
const command = async (jid, name, ...args) => toast(`${jid}: ${await call(jid, name, ...args)}`);

/** @type {(jids: string[]) => Promise<string[]>} */
const namesOf = async (jids) => (await ask("names_of", { jids })).items.map(markedName);

/** Calls about the whole host can go to any service that answers. @param {string[]} jids */
const anyOf = (jids) =>
  Promise.any(jids.slice(0, 3).map((jid) => call(jid, "status").then(() => jid))).catch(
    () => jids[jids.length - 1],
  );

/** @param {AbortSignal} signal */
export function services(signal) {
  const jids = Object.keys(me().administers);
  /** @param {[string, string]} link */
  const row = ([jid, state]) => entry(jid, tag(state, state === "up" ? "good" : "bad"));
  /** @param {string} jid */
  const stoppedRow = (jid) => {
    const start = async () => toast(`${jid}: ${await call(await anyOf(jids), "start", jid)}`);
    const attributes = { "data-key": `start ${jid}`, "aria-label": `Start ${jid}` };
    return entry(jid, tag("stopped", "bad"), actionButton("Start", start, attributes));
  };
  const fetch = async () => {
    const jid = await anyOf(jids);
    return Promise.all([call(jid, "links"), call(jid, "list_stopped")]);
  };
  const links = liveBox(signal, "services", fetch, ([all, stopped]) =>
    h("ul", { class: "rows" }, stopped.map(stoppedRow), Object.entries(all).map(row)),
  );
  const reload = async () => command(await anyOf(jids), "reload");
  const cards = jids.map((jid) => service(signal, jid));
  return [
    headingOf(h("h2", {}, "Services"), actionButton("Reload the configuration", reload)),
    h("div", { class: "services" }, card("Links", links.box), cards),
  ];
}

/** @param {AbortSignal} signal @param {string} jid */
function service(signal, jid) {
  const role = me().administers[jid];
  /** @type {(text: string, act: () => Promise<unknown>) => HTMLElement} */
  const action = (text, act) => actionButton(text, act, { "data-key": `${text} ${jid}` });
  /** @param {Status} status */
  const actions = (status) =>
    "online" in status
      ? [
          role === "parlor" && button("Tables", () => showTables(jid)),
          action("Bots", async () => dialog("Bots", spell(await call(jid, "list_bots")))),
          button("Announce", () => askToAnnounce(jid)),
          action(status.online ? "Take offline" : "Put online", () =>
            command(jid, "online", !status.online),
          ),
          button("Stop or restart", () => askToSwitch(jid)),
        ]
      : role === "bookkeeper" && action("Rebuild ratings", () => command(jid, "rebuild_ratings"));
  /** @param {Status} status */
  const draw = (status) => [facts({ role, ...status }), rowOf(actions(status))];
  return card(jid.split("/")[0], liveBox(signal, "services", () => call(jid, "status"), draw).box);
}

/** @param {string} parlor */
function showTables(parlor) {
  /** @param {string} referee */
  const withState = async (referee) => {
    const [status, names] = await Promise.all([
      call(referee, "status"),
      call(referee, "players").then(namesOf),
    ]).catch(() => [{ state: "no answer" }, []]);
    return [referee, status.state, list(names) || "Nobody is there"];
  };
  /** @param {number} start */
  const fetch = async (start) => {
    /** @type {string[]} */
    const referees = await call(parlor, "list_tables", start);
    const items = await Promise.all(referees.slice(0, PAGE).map(withState));
    return { items, next: referees.length > PAGE ? start + PAGE : null, is_complete: true };
  };
  /** @param {string[]} table */
  const row = ([referee, state, names]) => {
    const id = referee.split("/")[1];
    const link = h("a", { href: pathOf("table", id), onclick: () => box.close() }, names);
    const manage = button("Manage", () => showTable(referee), { "data-key": id });
    return entry(link, tag(state), manage);
  };
  const draw = listOf(row, "There are none.");
  const box = dialog("Tables");
  box.append(pagedList(untilClosed(box), "services", fetch, draw).box);
}

/** @param {string} referee */
function showTable(referee) {
  const fetch = async () => {
    const [status, players, bots, seats] = await Promise.all(
      ["status", "players", "bots", "seats"].map((name) => call(referee, name)),
    );
    /** @type {string[]} */
    const ids = seats.gameseats ?? seats.occupiedseats;
    const held = await Promise.all(ids.map((id) => call(referee, "seat", id)));
    const seated = await Promise.all(held.map((seat) => namesOf(seat.players)));
    const bySeat = Object.fromEntries(held.map((seat, n) => [seat.id, seated[n]]));
    return { status: { ...status, players: await namesOf(players), bots: bots.length }, bySeat };
  };
  const askToClose = () =>
    askFor(
      "Close the table",
      "Close it",
      () => command(referee, "shutdown").then(() => box.close()),
      warning("Its game ends unfinished."),
    );
  /** @param {{status: Status, bySeat: Status}} table */
  const draw = ({ status, bySeat }) => {
    const announce = button("Announce", () => askToAnnounce(referee));
    const actions = rowOf(announce, button("Close the table", askToClose));
    return [facts(status), h("h3", {}, "Seats"), facts(bySeat), actions];
  };
  const box = dialog("Table");
  box.append(liveBox(untilClosed(box), "services", fetch, draw).box);
}

/** @param {string} jid */
function askToAnnounce(jid) {
  const field = textField("Message", "text", { autofocus: true });
  askFor("Announce at the tables", "Send", ({ text }) => command(jid, "announce", text), field);
}

/** @param {string} jid */
function askToSwitch(jid) {
  const rows = Object.entries(SWITCHES).map(([name, [text, effect]]) =>
    entry(
      muted(effect),
      actionButton(text, () => command(jid, name).then(() => box.close())),
    ),
  );
  const box = dialog(jid, h("ul", { class: "rows" }, rows));
}

/** @param {unknown} value @returns {unknown} */
function spell(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (!value || typeof value !== "object") return String(value);
  const lines = Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join(": "));
  return lines.length ? lines.map((line) => h("div", {}, line)) : "none";
}

/** @param {Status} status */
function facts(status) {
  const rows = Object.entries(status).map(([key, value]) => {
    const words = /** @type {Record<string, string>} */ (WORDS)[key] ?? label(key);
    return words && [h("dt", {}, words), h("dd", {}, spell(value))];
  });
  return h("dl", { class: "facts" }, rows);
}
