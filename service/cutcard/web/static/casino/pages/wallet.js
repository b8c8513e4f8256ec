/** Balances, withdrawals, deposits and the ledger. */

import { formatAmount } from "../../fair/amount.js";
import { element, table } from "../../ui/dom.js";
import {
  button,
  confirmed,
  currencyChoice,
  dated,
  explain,
  field,
  form,
  newReference,
  note,
  panel,
} from "../widgets.js";
import { money, readTypedAmount } from "../words.js";
import { listing } from "./listing.js";

/** @import { LedgerEntry } from "../../play/types.js" */
/** @import { Player } from "../house.js" */
/** @import { Visit } from "../router.js" */

const LEDGER_PAGE = 100;

/** @param {Visit} visit */
export async function walletPage(visit) {
  const { house, player, signal } = visit;
  const balances = element("div");
  const showBalances = () => balances.replaceChildren(balancesView(player));
  const [withdrawals, deposits] = await Promise.all([
    withdrawalsList(player),
    listing(player.api, "deposits", "deposits", ["Amount", "State"], ({ time, amount, currency, state }) => [
      dated(money(amount, currency), time),
      state,
    ]),
    player.purse.refresh(),
  ]);
  showBalances();
  player.purse.addEventListener("change", showBalances, { signal });
  return [
    element(
      "div",
      { class: "columns" },
      panel("Your money", balances, note("Held is a Play bet still to come, or a withdrawal not yet sent.")),
      panel(
        "Withdraw",
        house.isDemo && note("This is play money, so nothing is ever sent."),
        withdrawalForm(visit, withdrawals.reload),
      ),
    ),
    panel("Withdrawals", withdrawals.node),
    panel("Deposits", deposits.node),
    panel("Ledger", note("Every change of a balance, oldest first."), ledgerView(player)),
  ];
}

/** @param {Player} player */
function balancesView({ purse }) {
  const all = Object.entries(purse.balances);
  const hasWithdrawOnly = all.some(([, balance]) => balance.withdraw_only);
  const rows = all.map(([currency, { available, held, withdraw_only: only = "0" }]) => [
    currency,
    money(available),
    money(held),
    ...(hasWithdrawOnly ? [money(only)] : []),
  ]);
  return table(
    "Balances",
    ["Currency", "Available", "Held", ...(hasWithdrawOnly ? ["Withdraw only"] : [])],
    rows,
  );
}

/** @param {Visit} visit @param {() => Promise<void>} onSent */
function withdrawalForm({ house, player }, onSent) {
  const currency = currencyChoice(house.decimals, player.purse.currency);
  const amount = element("input", { inputmode: "decimal", required: "" });
  const address = element("input", { required: "", spellcheck: "false", autocapitalize: "off" });
  return form(
    "Withdraw",
    [field("Withdrawal currency", currency), field("Amount", amount), field("Address", address)],
    async () => {
      const units = readTypedAmount(amount.value, house.decimals.get(currency.value) ?? 0);
      const body = {
        currency: currency.value,
        amount: formatAmount(units),
        address: address.value.trim(),
        reference: newReference(),
      };
      const what = `${money(units, body.currency)} to ${body.address}`;
      if (!(await confirmed("Withdraw?", `Send ${what}? Once sent, it cannot be called back.`, "Confirm")))
        return "";
      const { network } = await player.api.post("withdrawals", body);
      amount.value = "";
      await Promise.all([onSent(), player.purse.refresh()]);
      return `Requested: ${what}, on ${network}.`;
    },
  );
}

/** @param {Player} player */
async function withdrawalsList({ api, purse }) {
  const problem = element("p", { class: "bad", role: "status" });
  const cancel = async (/** @type {string} */ id) => {
    problem.textContent = await api
      .post(`withdrawals/${encodeURIComponent(id)}/cancel`)
      .then(() => "", explain);
    await Promise.all([list.reload(), purse.refresh()]);
  };
  const list = await listing(
    api,
    "withdrawals",
    "withdrawals",
    ["Amount", "State", "Detail", "Address"],
    (item) => [
      dated(money(item.amount, item.currency), item.time),
      item.state,
      ["pending", "approved"].includes(item.state)
        ? button("Cancel", () => cancel(item.id))
        : (item.reason ?? item.transaction_id),
      element("code", {}, item.address),
    ],
  );
  return { node: element("div", {}, list.node, problem), reload: list.reload };
}

/** @param {Player} player */
function ledgerView({ api }) {
  const node = element("div");
  /** @param {LedgerEntry[]} earlier @param {string} after */
  const load = async (earlier, after) => {
    const page = await api.get(
      `ledger?${new URLSearchParams({ limit: `${LEDGER_PAGE}`, ...(after && { after }) })}`,
    );
    /** @type {LedgerEntry[]} */
    const entries = [...earlier, ...page.entries];
    const rows = entries.map(({ time, cause, currency, change, balance }) => [
      dated(cause, time),
      money(change.available, currency, { signed: true }),
      money(balance.available),
      money(balance.held),
    ]);
    const more =
      page.entries.length === LEDGER_PAGE ? button("Show later entries", () => load(entries, page.next)) : "";
    node.replaceChildren(table("Ledger entries", ["Cause", "Change", "Available", "Held"], rows), more);
  };
  node.append(button("Show the ledger", () => load([], "")));
  return node;
}
