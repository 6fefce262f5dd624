// The front page, and each game's own.

import { askToSignIn } from "./account.js";
import { myGames, recentGames } from "./club/games.js";
import { markedAgain } from "./club/people.js";
import { leaders } from "./club/players.js";
import { askToPair } from "./club/meeting.js";
import { h } from "./dom.js";
import { Finder, drawFacts, withoutTables } from "./finder/finder.js";
import { watchLobby } from "./finder/offers.js";
import { formatList, gameText, t, tc, tn } from "./i18n.js";
import { languagePicker } from "./language.js";
import { Panel, button, card, icon, notice, tag } from "./parts.js";
import { go, pathOf, setTitle, siteName } from "./router.js";
import { rulesButton } from "./rules.js";
import { ask, session } from "./session.js";
import { askForPace, termsName } from "./table/pace.js";
import { attempt } from "./toast.js";
import { comingEvents } from "./tournament/lists.js";

const STATES = {
  setup: [t("Waiting"), "good"],
  suspended: [t("Suspended"), "warn"],
  abandoned: [t("Abandoned"), "warn"],
};

export function frontPage(main, { signal }) {
  const [finder, tables] = [new Finder(gameCard), new Panel()];
  const [mine, recent] = [myGames(signal), recentGames(signal, "", (results) => finder.showResults(results))];
  const welcome = document.querySelector("meta[name=description]").content;
  setTitle();
  main.append(
    h("div", { class: "hero" }, h("h1", {}, siteName === "Frivolity" ? t("Pull up a chair.") : siteName),
      h("p", { class: "muted welcome" }, welcome || t("Play a bot right now, or open a table and send a friend the link."))),
    mine, comingEvents(signal), ...finder.parts, h("div", { class: "columns" }, tables.box, recent), languagePicker(signal));

  watchLobby(signal, (offered) => {
    finder.showGames(offered);
    const open = offered.flatMap((game) => game.tables);
    tables.show(open, () => openTables(open));
  });
}

export function gamePage(main, { parts: [parlor], signal }) {
  const [heading, tables] = [new Panel(), new Panel()];
  const [ranks, recent] = [leaders(signal, parlor), recentGames(signal, parlor)];
  main.append(heading.box, tables.box, h("div", { class: "columns" }, ranks, recent));

  watchLobby(signal, (offered) => {
    const game = offered.find((each) => each.parlors.includes(parlor));
    setTitle(game && gameText(game.name));
    heading.show(game ? withoutTables(game) : null, () =>
      game
        ? h("div", { class: "heading" }, icon(game),
            h("div", {}, h("h1", {}, gameText(game.name)), h("p", { class: "muted" }, gameText(game.description)), drawFacts(game)), starters(game))
        : notice(t("No such game"), t("It is not offered here just now.")));
    tables.show(game?.tables ?? null, () => game && openTables(game.tables));
  });
}

function gameCard(game) {
  return h("section", { class: "card game", "aria-label": gameText(game.name) },
    h("a", { href: pathOf("game", game.parlor), "data-key": game.parlor }, icon(game), h("h2", {}, gameText(game.name))),
    h("p", { class: "muted" }, gameText(game.description)),
    drawFacts(game),
    starters(game));
}

function starters(game) {
  if (!game.is_open) return h("div", { class: "row" }, tag(t("Closed for now"), "warn"));
  const starter = (text, open, style) =>
    button(text, ({ target }) => (session.me ? open(target) : askToSignIn()), { class: style, "data-key": text + game.parlor });
  return h("div", { class: "row" },
    game.has_bots && starter(t("Play a bot"), (pressed) => openTable(game, "bots", pressed), "primary"),
    game.seat_count > 1 && starter(t("Play someone"), () => askToPair(game)),
    starter(t("New table"), (pressed) => askForPace(game, (terms) => openTable(game, { terms }, pressed)), !game.has_bots && "primary"),
    rulesButton(game));
}

async function openTable(game, intent, pressed) {
  pressed.disabled = true;
  await attempt(ask("new_table", { parlor: game.parlor }).then((id) => go(pathOf("table", id), intent)));
  pressed.disabled = false;
}

const canJoin = (table) => table.state === "setup" && table.free > 0 && !(table.terms.rated && session.me?.is_guest);

function openTables(tables) {
  return card(t("Open tables"), tables.length
    ? tableList(tables.toSorted((a, b) => canJoin(b) - canJoin(a)))
    : h("p", { class: "muted" }, t("Nobody is playing just now. Open the first table.")));
}

function tableList(tables) {
  return h("ul", { class: "rows" }, tables.map((table) => {
    const { people, others, bots } = table;
    const who = formatList([...people.map(markedAgain), others && (people.length ? tn("{count} other", "{count} others", others) : tn("{count} player", "{count} players", others)),
      bots && tn("{count} bot", "{count} bots", bots)].filter(Boolean));
    const joins = canJoin(table);
    return h("li", {},
      h("div", {}, h("strong", {}, gameText(table.game)), h("p", { class: "muted" }, who || t("Nobody is seated"), ` · ${termsName(table.terms)}`)),
      tag(...(STATES[table.state] ?? [t("Playing")])),
      h("a", { class: "button", href: pathOf("table", table.id), "data-key": table.id, "data-intent": joins && "sit" },
        joins ? tc("a table", "Join") : t("Watch")));
  }));
}
