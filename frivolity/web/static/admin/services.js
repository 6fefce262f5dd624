// The host's links, services and tables. Everything here is an admin call, made as the visitor.

import { entry, headingOf, rowOf } from "../club/layout.js";
import { listOf, liveBox, pagedList } from "../club/loading.js";
import { markedName, me } from "../club/people.js";
import { actionButton, askFor, muted, textField, warning } from "../club/widgets.js";
import { h } from "../dom.js";
import { formatList, t } from "../i18n.js";
import { button, card, dialog, tag, untilClosed } from "../parts.js";
import { pathOf } from "../router.js";
import { label } from "../sentences.js";
import { ask } from "../session.js";
import { toast } from "../toast.js";

/** @typedef {Record<string, any>} Status */

const PAGE = 20;
/** For each call, its button and what it does. */
const SWITCHES = {
  graceful_restart: [t("Log in again"), t("Its tables carry on.")],
  restart: [t("Restart"), t("It stops and starts again. Its tables are kept.")],
  graceful_shutdown: [t("Wind down"), t("It logs out, and stops once its tables have closed.")],
  shutdown: [t("Stop"), t("It stops at once. Its tables are kept for the next start.")],
};
/** Words for the members of a status. Those with none say what another already does. */
const WORDS = {
  agentstate: t("Referee"),
  bots_running: t("Bots playing"),
  bots_started: t("Bots since the start"),
  games_completed: t("Games finished"),
  held: t("Held games"),
  ladders_rebuilding: t("Ladders being rebuilt"),
  last_activity_at: t("Last activity"),
  last_new_bot: "",
  last_new_table: "",
  last_new_bot_at: t("Latest bot"),
  last_new_table_at: t("Latest table"),
  online: t("Open for new games"),
  startup_at: "",
  startup_time: t("Running since"),
  store: t("Storage"),
  tables_running: t("Open tables"),
  tables_started: t("Tables since the start"),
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
  const row = ([jid, state]) =>
    entry(jid, state === "up" ? tag(t("up"), "good") : tag(untranslated(state), "bad"));
  /** @param {string} jid */
  const stoppedRow = (jid) => {
    const start = async () => toast(`${jid}: ${await call(await anyOf(jids), "start", jid)}`);
    const attributes = {
      "data-key": `start ${jid}`,
      "aria-label": t("Start {service}", { service: jid }),
    };
    return entry(jid, tag(t("stopped"), "bad"), actionButton(t("Start"), start, attributes));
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
    headingOf(h("h2", {}, t("Services")), actionButton(t("Reload the configuration"), reload)),
    h("div", { class: "services" }, card(t("Links"), links.box), cards),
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
          role === "parlor" && button(t("Tables"), () => showTables(jid)),
          action(t("Bots"), async () => dialog(t("Bots"), spell(await call(jid, "list_bots")))),
          button(t("Announce"), () => askToAnnounce(jid)),
          action(status.online ? t("Take offline") : t("Put online"), () =>
            command(jid, "online", !status.online),
          ),
          button(t("Stop or restart"), () => askToSwitch(jid)),
        ]
      : role === "bookkeeper" &&
        action(t("Rebuild ratings"), () => command(jid, "rebuild_ratings"));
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
    ]).catch(() => [{ state: t("no answer") }, []]);
    return [
      referee,
      status.state,
      formatList(/** @type {string[]} */ (names)) || t("Nobody is there"),
    ];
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
    const manage = button(t("Manage"), () => showTable(referee), { "data-key": id });
    return entry(link, tag(untranslated(state)), manage);
  };
  const draw = listOf(row, t("There are none."));
  const box = dialog(t("Tables"));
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
      t("Close the table"),
      t("Close it"),
      () => command(referee, "shutdown").then(() => box.close()),
      warning(t("Its game ends unfinished.")),
    );
  /** @param {{status: Status, bySeat: Status}} table */
  const draw = ({ status, bySeat }) => {
    const announce = button(t("Announce"), () => askToAnnounce(referee));
    const actions = rowOf(announce, button(t("Close the table"), askToClose));
    return [facts(status), h("h3", {}, t("Seats")), facts(bySeat), actions];
  };
  const box = dialog(t("Table"));
  box.append(liveBox(untilClosed(box), "services", fetch, draw).box);
}

/** @param {string} jid */
function askToAnnounce(jid) {
  const field = textField(t("Message"), "text", { autofocus: true });
  askFor(
    t("Announce at the tables"),
    t("Send"),
    ({ text }) => command(jid, "announce", text),
    field,
  );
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

/** What an admin call answers is as the command and the log have it. @param {unknown} value */
const untranslated = (value) => h("span", { lang: "en" }, String(value));

/** @param {unknown} value @returns {unknown} */
function spell(value) {
  if (typeof value === "boolean") return value ? t("yes") : t("no");
  if (!value || typeof value !== "object") return untranslated(value);
  const lines = Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join(": "));
  return lines.length ? lines.map((line) => h("div", {}, untranslated(line))) : t("none");
}

/** @param {Status} status */
function facts(status) {
  const rows = Object.entries(status).map(([key, value]) => {
    const words = /** @type {Record<string, string>} */ (WORDS)[key] ?? untranslated(label(key));
    return words && [h("dt", {}, words), h("dd", {}, spell(value))];
  });
  return h("dl", { class: "facts" }, rows);
}
