// Bringing people to the table.

import { markedName, privacyField } from "../club/people.js";
import { warning } from "../club/widgets.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { button, dialog, field, form } from "../parts.js";
import { ask, session } from "../session.js";

export async function askToInvite(table) {
  const result = h("p", { class: "muted", role: "status" });
  const report = (request, words) =>
    request.then((answer) => (result.textContent = words ?? answer), (error) => (result.textContent = error.message));
  const invite = (who, text = "") => report(ask("invite", { table: table.id, who, text }).then(howFar));
  const link = h("input", { readonly: true, value: location.href, "aria-label": t("Link to this table"), onfocus: () => link.select() });
  // The clipboard is there only over HTTPS and on loopback.
  const copy = navigator.clipboard &&
    button(t("Copy"), () => report(navigator.clipboard.writeText(link.value), t("The link is copied.")), { class: "primary", autofocus: true });
  const lobby = h("div", { class: "stack" });

  dialog(t("Invite"),
    h("p", {}, table.isPrivate ? t("Only those who are here or are invited can use this link.") : t("Anyone with this link can join or watch.")),
    h("div", { class: "inline" }, link, copy),
    h("p", { class: "muted" }, t("In another Volity client, join {room}", { room: h("small", { translate: "no" }, table.room) })),
    lobby,
    form({ class: "stack" }, ({ who, text }) => invite(who, text),
      field(session.me.kind === "account" ? t("A member's name, or an XMPP address") : t("A member's name"), h("input", { name: "who", required: true, autocapitalize: "none" })),
      field(t("Message"), h("input", { name: "text", maxlength: 1000 })),
      h("button", {}, t("Send the invitation"))),
    result,
    privacyField(table));

  const { items: people } = await ask("invitable").catch((error) => {
    lobby.append(warning(t("Who is in the lobby could not be loaded."), " ", error.message));
    return { items: [] };
  });
  if (!people.length) return;
  lobby.append(h("h3", {}, t("In the lobby now")), h("ul", { class: "rows" }, people.map((each) =>
    h("li", {}, h("div", {}, markedName(each)), button(t("Invite"), () => invite(each.account), { "aria-label": t("Invite {name}", { name: each.name }) })))));
}

const howFar = ({ name, has_arrived: hasArrived }) => hasArrived
  ? t("{name} is invited.", { name })
  : t("{name} is not on the site just now. A message has gone to that address, but XMPP does not say whether anyone is there to read it.", { name });
