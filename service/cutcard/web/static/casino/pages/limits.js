/** Limits, the pace of play, a cool-off and self-exclusion. */

import { formatAmount } from "../../fair/amount.js";
import { element, table } from "../../ui/dom.js";
import { button, choice, confirmed, currencyChoice, explain, field, form, note, panel } from "../widgets.js";
import { money, readTypedAmount, when } from "../words.js";

/** @import { Visit } from "../router.js" */

/**
 * @typedef {{set_by: string, kind: string, period: string, currency: string, amount: string, used: string,
 *   remaining: string, pending: {amount: string | null, effective: string} | null}} Limit
 * @typedef {{limits: Limit[], paces: {pending: {seconds: number, effective: string} | null}[],
 *   seconds_between_rounds: number, cool_off_until: string | null, self_exclusion_until: string | null}} Protection
 * @typedef {(path: string, body: unknown) => Promise<string>} Change sends it, and shows what then holds
 */

/** @type {[days: string, label: string][]} */
const COOL_OFFS = [
  ["1", "24 hours"],
  ["7", "a week"],
  ["30", "30 days"],
  ["42", "six weeks"],
];
/** @type {[days: string, label: string][]} */
const EXCLUSIONS = [
  ["183", "six months"],
  ["366", "a year"],
  ["1827", "five years"],
  ["", "ever"],
];

/** @param {Visit} visit */
export async function limitsPage(visit) {
  const { api } = visit.player;
  const standing = element("div");
  /** @type {Change} */
  const change = async (path, body) => {
    standing.replaceChildren(standingView(await api.post(path, body), change));
    return "Saved. What now holds is shown at the top.";
  };
  standing.append(standingView(await api.get("limits"), change));
  return [
    standing,
    element(
      "div",
      { class: "columns" },
      panel(
        "Set a limit",
        note(
          "A new or tighter limit holds at once, and a looser one after 24 hours. Periods follow the calendar in UTC.",
        ),
        limitForm(visit, change),
      ),
      panel(
        "Slow down",
        note("The least time from one bet to the next. 0 removes it, after 24 hours."),
        paceForm(change),
      ),
      panel(
        "Take a break",
        note("No bets for a while. You can still finish a round and withdraw."),
        exclusionForm("cool-off", "Cool off", COOL_OFFS, change),
      ),
      panel(
        "Self-exclusion",
        note("No bets for a long time, or for good. You can still withdraw."),
        exclusionForm("self-exclusion", "Exclude me", EXCLUSIONS, change),
      ),
    ),
  ];
}

/** @param {Protection} protection @param {Change} change */
function standingView(protection, change) {
  const {
    limits,
    paces,
    seconds_between_rounds: pace,
    cool_off_until: coolOff,
    self_exclusion_until: exclusion,
  } = protection;
  const problem = element("p", { class: "bad", role: "status" });
  const remove = (/** @type {Limit} */ { kind, period, currency }) =>
    change("limits/remove", { kind, period, currency }).catch((error) =>
      problem.replaceChildren(explain(error)),
    );
  const rows = limits.map((limit) => [
    `${limit.kind} a ${limit.period}`,
    money(limit.amount, limit.currency),
    money(limit.used),
    money(limit.remaining),
    pendingText(limit) ??
      (limit.set_by === "player" ? button("Remove", () => remove(limit)) : "set by the house"),
  ]);
  const warn = (/** @type {string} */ text) => element("p", { class: "warn" }, text);
  return panel(
    "What holds now",
    exclusion &&
      warn(`You are excluded ${exclusion.startsWith("9999") ? "for good" : `until ${when(exclusion)}`}.`),
    coolOff && warn(`You are cooling off until ${when(coolOff)}.`),
    pace > 0 && note(`Bets are at least ${pace} seconds apart.`),
    ...paces.map(
      ({ pending }) =>
        pending && note(`That becomes ${pending.seconds} seconds on ${when(pending.effective)}.`),
    ),
    rows.length > 0
      ? table("Your limits", ["Limit", "Amount", "Used", "Left", "Change"], rows)
      : note("You have no limit on amounts."),
    problem,
  );
}

/** @param {Limit} limit */
function pendingText({ pending }) {
  return (
    pending &&
    `${pending.amount === null ? "ends" : `becomes ${money(pending.amount)}`} on ${when(pending.effective)}`
  );
}

/** @param {Visit} visit @param {Change} change */
function limitForm({ house, player }, change) {
  const kind = choice([
    ["loss", "What I lose"],
    ["wager", "What I wager"],
    ["deposit", "What I deposit"],
  ]);
  const period = choice([
    ["day", "Day"],
    ["week", "Week"],
    ["month", "Month"],
  ]);
  const currency = currencyChoice(house.decimals, player.purse.currency);
  const amount = element("input", { inputmode: "decimal", required: "" });
  const fields = element(
    "div",
    { class: "pairs" },
    field("Limit on", kind),
    field("Each", period),
    field("At most", amount),
    field("Limit's currency", currency),
  );
  return form("Set limit", [fields], () => {
    const units = readTypedAmount(amount.value, house.decimals.get(currency.value) ?? 0);
    return change("limits", {
      kind: kind.value,
      period: period.value,
      currency: currency.value,
      amount: formatAmount(units),
    });
  });
}

/** @param {Change} change */
function paceForm(change) {
  const seconds = element("input", { type: "number", min: 0, max: 3600, required: "" });
  return form("Set pace", [field("Seconds between bets", seconds)], () =>
    change("pace", { seconds: seconds.valueAsNumber }),
  );
}

/** @param {string} path @param {string} label @param {[string, string][]} lengths @param {Change} change */
function exclusionForm(path, label, lengths, change) {
  const length = choice(lengths);
  return form(label, [field(`${label} for`, length)], async () => {
    const text = `You will not be able to bet for ${length.selectedOptions[0]?.text}. Nobody can shorten this, not even the house.`;
    if (!(await confirmed("Are you sure?", text, "Confirm"))) return "";
    return change(path, length.value ? { days: Number(length.value) } : { permanent: true });
  });
}
