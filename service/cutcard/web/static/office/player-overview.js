/** Who a player is and what they have; suspending them, and adjusting a balance. */

import { choice, currencyChoice, field, newReference, note, panel } from "../casino/widgets.js";
import { money } from "../casino/words.js";
import { element, facts } from "../ui/dom.js";
import { columns, pair, playerLink, stateBadge } from "./browsing.js";
import { actForm, downloadButton, input, records, typedAmount, utcTime } from "./parts.js";
import { exclusionFacts } from "./player-limits.js";

/** @import { Office } from "./office.js" */
/** @import { Account, Player } from "./player.js" */
/** @import { Visit } from "./router.js" */
/** @typedef {{deposited: string, withdrawn: string, staked: string, returned: string, debt: string}} Totals */

/** @param {Visit} visit @param {Player} player */
export async function overviewSection(visit, player) {
  const { office } = visit;
  const { account } = player;
  const totals = office.may("support", "cashier") && (await totalsPanel(office, player));
  const changesState = account && account.state !== "closed" && office.may("players");
  return [
    account && columns(accountPanel(office, player, account), balancesPanel(account)),
    totals,
    columns(
      office.may("cashier") && adjustmentPanel(visit, player),
      changesState && suspensionPanel(visit, player, account.state === "suspended"),
    ),
  ];
}

/** @param {Office} office @param {Player} player @param {Account} account */
function accountPanel(office, { id, path }, account) {
  const evidence = downloadButton(office, "Download evidence", `${id}.jsonl`, `${path}/evidence`);
  return panel(
    "Account",
    facts([
      ["State", stateBadge(account.state)],
      ...exclusionFacts(account),
      ["Id", element("code", { class: "quotable" }, id)],
      account.reference !== null && ["Reference", account.reference],
      ["Joined", utcTime(account.time)],
      ["Referral code", element("code", { class: "quotable" }, account.referral_code)],
      account.referrer !== null && ["Referred by", playerLink(office, account.referrer)],
    ]),
    office.may("support") && evidence,
  );
}

/** @param {Account} account */
function balancesPanel({ balances }) {
  const held = Object.entries(balances)
    .map(([currency, balance]) => ({ currency, ...balance, withdraw_only: balance.withdraw_only ?? "0" }))
    .filter((each) => [each.available, each.held, each.withdraw_only].some((amount) => amount !== "0"));
  const list = records(
    "balances",
    [
      ["Currency", (each) => each.currency],
      ["Available", (each) => money(each.available), "figure"],
      ["Held", (each) => money(each.held), "figure"],
      ["Withdraw only", (each) => money(each.withdraw_only), "figure"],
    ],
    held,
    "Every balance is zero.",
  );
  return panel("Balances", list);
}

/** @param {Office} office @param {Player} player */
async function totalsPanel(office, { path }) {
  /** @type {{currencies: Record<string, Totals>}} */
  const { currencies } = await office.read(`${path}/summary`);
  const list = records(
    "totals",
    [
      ["Currency", ([currency]) => currency],
      ["Deposited", ([, totals]) => money(totals.deposited), "figure"],
      ["Withdrawn", ([, totals]) => money(totals.withdrawn), "figure"],
      ["Staked", ([, totals]) => money(totals.staked), "figure"],
      ["Returned", ([, totals]) => money(totals.returned), "figure"],
      [
        "Debt",
        ([, { debt }]) => element("span", debt === "0" ? {} : { class: "bad" }, money(debt)),
        "figure",
      ],
    ],
    Object.entries(currencies),
    "No deposits or play yet.",
  );
  return panel("Since joining", list);
}

/** @param {Visit} visit @param {Player} player */
function adjustmentPanel(visit, { name, path }) {
  const { office } = visit;
  const kind = choice([
    ["credit", "Credit"],
    ["debit", "Debit"],
    ["debt", "Debit that repays a debt"],
  ]);
  const currency = currencyChoice(office.decimals, "USDT");
  const [amount, reason] = [input({ inputmode: "decimal", required: "" }), input({ required: "" })];
  // One for the form's life, so that sending it again after no answer cannot pay twice.
  const reference = newReference();
  const fields = [
    field("Kind", kind),
    pair(field("Amount", amount), field("Currency", currency)),
    field("Reason for the adjustment", reason),
  ];
  const form = actForm(visit, "Adjust", fields, () => {
    const body = {
      direction: kind.value === "credit" ? "credit" : "debit",
      repays_debt: kind.value === "debt",
      currency: currency.value,
      amount: typedAmount(office, amount.value, currency.value),
      reason: reason.value,
      reference,
    };
    const [verb, sum] = [kind.value === "credit" ? "Credit" : "Debit", money(body.amount, body.currency)];
    return {
      title: `${verb} ${sum}?`,
      text: `${name} will read this reason: ${body.reason}`,
      send: async () => {
        const reply = await office.write(`${path}/adjustments`, body);
        return reply.state === "waiting"
          ? `Not credited yet: ${sum} waits for a second key, on the Withdrawals page.`
          : `${verb}ed ${sum}.`;
      },
    };
  });
  return panel("Adjust a balance", form);
}

/** @param {Visit} visit @param {Player} player @param {boolean} isSuspended */
function suspensionPanel(visit, { name, path }, isSuspended) {
  const [verb, done, effect] = isSuspended
    ? ["Reinstate", "reinstated", "Bets and withdrawals are allowed again."]
    : ["Suspend", "suspended", "New bets and withdrawals stop until you reinstate the account."];
  const reason = input({ required: "" });
  const form = actForm(visit, verb, [field(`Reason to ${verb.toLowerCase()}`, reason)], () => ({
    title: `${verb} ${name}?`,
    text: `${effect} The player will read this reason: ${reason.value}`,
    send: async () => {
      await visit.office.write(`${path}/${verb.toLowerCase()}`, { reason: reason.value });
      return `${name} is ${done}.`;
    },
  }));
  return panel(`${verb} the account`, note(effect), form);
}
