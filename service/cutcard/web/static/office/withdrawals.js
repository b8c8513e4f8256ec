/** The queue of withdrawals, oldest first, with what bears on each. */

import { explain, field, labelledCode, note, panel, tick, twoLines } from "../casino/widgets.js";
import { capitalised, counted, Mistake, money } from "../casino/words.js";
import { parseAmount, totalOf } from "../fair/amount.js";
import { element } from "../ui/dom.js";
import { playerLink, stateBadge } from "./browsing.js";
import { actButton, badge, input, link, pagedRecords, records, utcTime } from "./parts.js";
import { amountsPanel, creditsPanel, firstKeyName } from "./withdrawals-second-key.js";

/** @import { Office } from "./office.js" */
/** @import { Column } from "./parts.js" */
/** @import { Totals } from "./player-overview.js" */
/** @import { Visit } from "./router.js" */
/** @import { SecondKey } from "./withdrawals-second-key.js" */

/**
 * @typedef {{id: string, player: string, currency: string, amount: string, address: string, network: string,
 *   state: string, time: string, review_reason: string | null, debts: Record<string, string>}} Withdrawal
 * @typedef {{name: string | null, state: string, currencies: Record<string, Totals>}} Background
 * @typedef {Withdrawal & {background: Background, box: HTMLInputElement}} Queued
 */

const SHOWN_AT_ONCE = 25;
const MOST_NAMED = 3;
const RELEASED = ["rejected", "cancelled", "failed"];
/** Debts and the second key are read as they stand, and not as they were at the request. */
const REVIEW_REASONS = new Map([
  ["new-keys", "New keys"],
  ["amount", "Above automatic approval"],
  ["daily-cap", "Past the daily cap"],
]);

/** @param {Visit} visit */
export async function withdrawalsPage(visit) {
  const { office } = visit;
  /** @type {SecondKey} */
  const secondKey = await office.read("cashier/second-key");
  const readsQueue = office.may("cashier", "support");
  const [queue, approved, claimed] = await Promise.all([
    readsQueue && queuePanel(visit, secondKey),
    readsQueue && statePanel(office, "approved", "Approved, waiting for a payer"),
    readsQueue && statePanel(office, "claimed", "Being paid"),
  ]);
  return [queue, creditsPanel(visit, secondKey), approved, claimed, amountsPanel(visit, secondKey)];
}

/** The API lists the newest first, so the oldest is known only from the last page. @param {Office} office */
async function readPending(office) {
  /** @type {Withdrawal[]} */
  const pending = [];
  let cursor = null;
  do {
    const page = await office.read("cashier/withdrawals", { state: "pending", limit: 1000, cursor });
    pending.push(...page.withdrawals);
    cursor = page.next;
  } while (cursor);
  return pending.reverse();
}

/** @param {Office} office @param {string} player @returns {Promise<Background>} */
async function readBackground(office, player) {
  const [{ currencies }, account] = await Promise.all([
    office.read(`players/${player}/summary`),
    office.may("support", "players") ? office.read(`players/${player}`) : null,
  ]);
  return { currencies, name: account?.name ?? null, state: account?.state ?? "active" };
}

/** @param {Visit} visit @param {SecondKey} secondKey */
async function queuePanel(visit, secondKey) {
  const { office } = visit;
  const pending = await readPending(office);
  if (pending.length === 0) return panel("Queue", note("No withdrawal is waiting."));
  const asked = Number.parseInt(visit.query.get("skip") ?? "", 10);
  const start = asked > 0 && asked < pending.length ? asked : 0;
  const end = Math.min(start + SHOWN_AT_ONCE, pending.length);
  /** @type {Queued[]} */
  const queue = await Promise.all(
    pending.slice(start, end).map(async (withdrawal) => ({
      ...withdrawal,
      background: await readBackground(office, withdrawal.player),
      box: element("input", { type: "checkbox" }),
    })),
  );
  const mayAct = office.may("cashier");
  /** @type {Column<Queued>[]} */
  const columns = [
    ["Withdrawal", (each) => amountCell(each, mayAct)],
    ["Player", (each) => playerCell(office, each)],
    ["Deposited", (each) => totalsCell(each, "deposited"), "figure"],
    ["Withdrawn", (each) => totalsCell(each, "withdrawn"), "figure"],
    ["Staked", (each) => totalsCell(each, "staked"), "figure"],
    ["Returned", (each) => totalsCell(each, "returned"), "figure"],
    ["Look at", (each) => flagsCell(each, secondKey)],
  ];
  const list = records("queue", columns, queue);
  list.classList.add("queue");
  const part = queue.length < pending.length ? ` These are ${start + 1} to ${end}. ` : "";
  return panel(
    "Queue",
    element(
      "p",
      { class: "muted" },
      `${pending.length} waiting, for ${sumText(pending)}. The oldest is first.${part}`,
      start > 0 && link("Older", `#/withdrawals?skip=${Math.max(start - SHOWN_AT_ONCE, 0)}`),
      " ",
      end < pending.length && link("Newer", `#/withdrawals?skip=${end}`),
    ),
    list,
    mayAct && decisionBar(visit, queue, list),
  );
}

/** Such as "150 USDT and 0.1 BTC". @param {Withdrawal[]} withdrawals */
function sumText(withdrawals) {
  const sums = [...new Set(withdrawals.map(({ currency }) => currency))].map((code) => {
    const amounts = withdrawals.filter(({ currency }) => currency === code).map(({ amount }) => amount);
    return money(totalOf(amounts.map(parseAmount)), code);
  });
  return new Intl.ListFormat("en").format(sums);
}

/** @param {Queued} withdrawal */
function nameOf({ amount, currency, player, background }) {
  return `${money(amount, currency)} for ${background.name ?? player}`;
}

/** @param {Queued} withdrawal @param {boolean} mayAct */
function amountCell(withdrawal, mayAct) {
  const { box, amount, currency, time } = withdrawal;
  box.ariaLabel = nameOf(withdrawal);
  return element("label", { class: "tick" }, mayAct && box, twoLines(money(amount, currency), utcTime(time)));
}

/** @param {Office} office @param {Queued} withdrawal */
function playerCell(office, { player, background, network, address }) {
  const destination = element("small", {}, labelledCode(capitalised(network), address));
  return element("span", { class: "two-lines" }, playerLink(office, player, background.name), destination);
}

/** The withdrawal's own currency, above any other that the player has used. @param {Queued} withdrawal @param {keyof Totals} figure */
function totalsCell({ currency, background: { currencies } }, figure) {
  const others = Object.entries(currencies)
    .filter(([code, totals]) => code !== currency && totals[figure] !== "0")
    .map(([code, totals]) => money(totals[figure], code));
  return twoLines(money(currencies[currency]?.[figure] ?? "0", currency), ...others);
}

/** @param {Queued} withdrawal @param {SecondKey} secondKey */
function flagsCell({ id, amount, currency, debts, review_reason, background }, { amounts, waiting }) {
  const first = waiting.find(({ kind, subject }) => kind === "withdrawal" && subject === id);
  const above = amounts[currency];
  const needsTwo = above !== undefined && parseAmount(amount) > parseAmount(above);
  const reason = REVIEW_REASONS.get(review_reason ?? "");
  const flags = [
    background.state !== "active" && stateBadge(background.state),
    ...Object.entries(debts).map(([code, debt]) => badge(`Owes ${money(debt, code)}`, "bad")),
    needsTwo && badge(first ? `1 of 2 keys: ${firstKeyName(first)}` : "Needs two keys", "warn"),
    reason !== undefined && badge(reason, review_reason === "new-keys" ? "warn" : "muted"),
  ];
  return flags.some(Boolean) && element("span", { class: "flags" }, ...flags);
}

/** @param {Visit} visit @param {Queued[]} queue @param {HTMLElement} list */
function decisionBar(visit, queue, list) {
  const all = element("input", { type: "checkbox" });
  all.addEventListener("change", () => {
    for (const { box } of queue) box.checked = all.checked;
  });
  list.addEventListener("change", () => {
    all.checked = queue.every(({ box }) => box.checked);
  });
  const reason = input();
  const plan = (/** @type {"approve" | "reject"} */ step) => {
    const chosen = queue.filter(({ box }) => box.checked);
    if (chosen.length === 0) throw new Mistake("Tick at least one withdrawal.");
    const body = step === "reject" ? { reason: reason.value.trim() } : undefined;
    if (body?.reason === "") throw new Mistake("Type a reason, which the players will read.");
    const effect = body
      ? `goes back to the players, who will read this reason: ${body.reason}`
      : "may then be paid.";
    return {
      title: `${capitalised(step)} ${counted(chosen.length, "withdrawal")}?`,
      text: `${sumText(chosen)} ${effect}`,
      details: element("ul", {}, ...chosen.map((each) => element("li", {}, nameOf(each)))),
      send: () => decide(visit.office, chosen, step, body),
    };
  };
  return element(
    "div",
    { class: "decisions" },
    tick("Tick all", all),
    actButton(visit, "Approve", () => plan("approve"), { class: "primary" }),
    field("Reason to reject", reason),
    actButton(visit, "Reject", () => plan("reject")),
  );
}

/** One that is refused holds up no other. Gives the news. @param {Office} office @param {Queued[]} chosen @param {string} step @param {unknown} body */
async function decide(office, chosen, step, body) {
  const tally = { done: 0, waiting: 0 };
  /** By what the house said, which is often the same for all. @type {Map<string, Queued[]>} */
  const refused = new Map();
  for (const withdrawal of chosen) {
    try {
      const { state } = await office.write(`withdrawals/${withdrawal.id}/${step}`, body);
      // An approval that comes again is answered with the withdrawal as it stands.
      if (step === "approve" && RELEASED.includes(state)) throw new Mistake(`Already ${state}.`);
      tally[state === "waiting" ? "waiting" : "done"] += 1;
    } catch (error) {
      const why = explain(error);
      refused.set(why, [...(refused.get(why) ?? []), withdrawal]);
    }
  }
  const named = (/** @type {Queued[]} */ some) =>
    some.length > MOST_NAMED ? counted(some.length, "withdrawal") : some.map(nameOf).join(", ");
  return [
    `${step === "approve" ? "Approved" : "Rejected"} ${tally.done} of ${chosen.length}.`,
    ...(tally.waiting > 0 ? [`Waiting for a second key: ${tally.waiting}.`] : []),
    ...[...refused].map(([why, some]) => `${named(some)}: ${why}`),
  ].join(" ");
}

/** Nothing, where no withdrawal is in that state. @param {Office} office @param {string} state @param {string} title */
async function statePanel(office, state, title) {
  /** @type {Column<Withdrawal>[]} */
  const columns = [
    ["Withdrawal", ({ amount, currency }) => money(amount, currency)],
    ["Requested", ({ time }) => utcTime(time)],
    ["Player", ({ player }) => playerLink(office, player)],
    ["To", ({ network, address }) => labelledCode(capitalised(network), address)],
  ];
  const list = await pagedRecords(office, "cashier/withdrawals", { state }, "withdrawals", columns);
  return list.querySelector("table") && panel(title, list);
}
