// Bringing people to the table.

import { h } from "../dom.js";
import { button, dialog, field, form } from "../parts.js";
import { ask, session } from "../session.js";
import { explain } from "../sentences.js";

export async function askToInvite(table) {
  const result = h("p", { class: "muted", role: "status" });
  const report = (request, words) =>
    request.then(() => (result.textContent = words), (error) => (result.textContent = explain(error, table.rules)));
  const invite = (jid, name, text = "") => report(ask("invite", jid, text), `${name} is invited.`);
  const link = h("input", { readonly: true, value: location.href, "aria-label": "Link to this table", onfocus: () => link.select() });
  // The clipboard is there only over HTTPS and on loopback.
  const copy = navigator.clipboard &&
    button("Copy", () => report(navigator.clipboard.writeText(link.value), "The link is copied."), { class: "primary", autofocus: true });
  const lobby = h("div", { class: "stack" });

  dialog("Invite",
    h("p", {}, "Anyone with this link can join or watch."),
    h("div", { class: "inline" }, link, copy),
    h("p", { class: "muted" }, "In another Volity client, join ", h("small", {}, table.room)),
    lobby,
    !session.me.is_guest && form({ class: "stack" }, ({ jid, text }) => invite(jid, jid, text),
      field("XMPP address", h("input", { name: "jid", required: true, autocapitalize: "none" })),
      field("Message", h("input", { name: "text", maxlength: 1000 })),
      h("button", {}, "Send the invitation")),
    result);

  const guests = await ask("invitable").catch(() => []);
  if (!guests.length) return;
  lobby.append(h("h3", {}, "In the lobby now"), h("ul", { class: "rows" }, guests.map(({ jid, name }) =>
    h("li", {}, h("div", {}, name), button("Invite", () => invite(jid, name), { "aria-label": `Invite ${name}` })))));
}
