/** A player's signing keys and API keys, and the link that replaces a lost phrase. */

import { confirmed, copyButton, note, panel, showDialog, warning } from "../casino/widgets.js";
import { element, facts } from "../ui/dom.js";
import { stateBadge } from "./browsing.js";
import { actButton, busyButton, pagedRecords, utcTime } from "./parts.js";

/** @import { Column } from "./parts.js" */
/** @import { Player } from "./player.js" */
/** @import { Visit } from "./router.js" */
/** @typedef {{id: string, name: string | null, scopes: string[], time: string, revoked: string | null}} ApiKey */

const HANDS_OVER_ACCOUNTS = ["players", "admin", "cashier"];

/** @param {Visit} visit @param {Player} player */
export function keysSection(visit, player) {
  return Promise.all([signingKeysPanel(visit, player), apiKeysPanel(visit, player)]);
}

/** @param {Visit} visit @param {Player} player */
async function signingKeysPanel(visit, player) {
  const { office } = visit;
  const { account, change } = await office.read(`${player.path}/signing-keys`);
  const code = (/** @type {string} */ key) => element("code", { class: "quotable" }, key);
  const mayInvite = HANDS_OVER_ACCOUNTS.every((scope) => office.may(scope));
  return panel(
    "Signing keys",
    account
      ? facts([
          ["Play key", code(account.statement.play_key)],
          ["Withdrawal key", code(account.statement.withdrawal_key)],
        ])
      : note("This account has no recovery phrase."),
    warning(change && `New keys take over at ${utcTime(change.effective)}. Withdrawals wait until then.`),
    !mayInvite && note("Only a key with the scopes players, cashier and admin can start a change of keys."),
    element(
      "div",
      { class: "row" },
      mayInvite && !change && inviteButton(visit, player, account !== null),
      office.may("players") && cancelButton(visit, player, change !== null),
    ),
  );
}

/** @param {Visit} visit @param {Player} player @param {boolean} hasKeys */
function inviteButton({ office }, { name, path }, hasKeys) {
  const label = hasKeys ? "Start a change of keys" : "Invite to make a phrase";
  const delay = hasKeys ? " The new keys take over 72 hours after it is used." : "";
  const text = `Whoever opens the link can take the account of ${name}, so be sure who is asking.${delay}`;
  return busyButton(label, async () => {
    if (!(await confirmed(`${label}?`, text, label))) return;
    const invitation = await office.write(`${path}/invitations`, { replaces_keys: hasKeys });
    const { href } = new URL(`./${invitation.path}`, location.href);
    showDialog(
      "Send this link to the player",
      note(`It works once, until ${utcTime(invitation.expires)}, and is not shown again.`),
      element("pre", { class: "quotable" }, href),
      element("div", { class: "row" }, ...copyButton("Copy link", href)),
    );
  });
}

/** @param {Visit} visit @param {Player} player @param {boolean} isChanging */
function cancelButton(visit, { path }, isChanging) {
  const label = isChanging ? "Stop the change" : "End any link";
  return actButton(visit, label, () => ({
    title: `${label}?`,
    text: "The account keeps the keys that it has, and no link that was sent will work.",
    send: () => visit.office.write(`${path}/invitations/cancel`).then(() => "The account keeps its keys."),
  }));
}

/** @param {Visit} visit @param {Player} player */
async function apiKeysPanel(visit, { path }) {
  const { office } = visit;
  const revoke = (/** @type {ApiKey} */ key) =>
    actButton(visit, "Revoke", () => ({
      title: "Revoke this key?",
      text: `Whatever uses ${key.name ?? key.id} is signed out at once.`,
      send: () => office.write(`${path}/keys/${key.id}/revoke`).then(() => "The key is revoked."),
    }));
  /** @type {Column<ApiKey>[]} */
  const columns = [
    ["Key", ({ id, name }) => name ?? element("code", {}, id)],
    ["Scopes", ({ scopes }) => scopes.join(", ")],
    ["Made", ({ time }) => utcTime(time)],
    ["State", ({ revoked }) => stateBadge(revoked ? "revoked" : "active")],
  ];
  if (office.may("players")) columns.push(["Change", (key) => !key.revoked && revoke(key), "figure"]);
  return panel("API keys", await pagedRecords(office, `${path}/keys`, {}, "keys", columns));
}
