/** Limits, the pace of play, a break and self-exclusion. */

import { formatAmount } from "../../fair/amount.js";
import { element, table } from "../../ui/dom.js";
import { readTypedAmount } from "../typed-amount.js";
import {
  button,
  choice,
  confirmed,
  currencyChoice,
  explain,
  field,
  form,
  note,
  panel,
  twoLines,
  valued,
  warning,
} from "../widgets.js";
import { counted, DAY_MS, money, until, when } from "../words.js";
import { follow, keepWhatIsShown } from "./following.js";
import { forfeits, readStandings } from "./standing.js";

/** @import { Api } from "../../play/api.js" */
/** @import { Visit } from "../router.js" */

/**
 * @typedef {{set_by: string, kind: string, period: string, currency: string, amount: string, used: string,
 *   remaining: string, resets: string, pending: {amount: string | null, effective: string} | null}} Limit
 * @typedef {{set_by: string, seconds: number, pending: {seconds: number, effective: string} | null}} Pace
 * @typedef {{limits: Limit[], paces: Pace[], seconds_between_rounds: number, cool_off_until: string | null,
 *   self_exclusion_until: string | null}} Protection
 * @typedef {(path: string, body: unknown, what: string) => Promise<string>} Change sends it, and shows what then holds
 * @typedef {(label: string, path: string, body: unknown) => HTMLElement} ChangeButton
 * @typedef {{path: string, what: string, label: string, lengths: [days: string, label: string][]}} Exclusion
 */

const MOST_OPEN_RACES = 100;
const UNSAVED =
  "Not saved yet. This browser keeps trying. If you leave now, it sends this at your next visit.";
/** @type {Exclusion} */
const BREAK = {
  path: "cool-off",
  what: "break",
  label: "Take a break",
  lengths: [
    ["1", "24 hours"],
    ["7", "a week"],
    ["30", "30 days"],
    ["42", "six weeks"],
  ],
};
/** @type {Exclusion} */
const SELF_EXCLUSION = {
  path: "self-exclusion",
  what: "self-exclusion",
  label: "Exclude me",
  lengths: [
    ["183", "six months"],
    ["366", "a year"],
    ["1827", "five years"],
    ["", "ever"],
  ],
};
const KINDS = new Map([
  ["loss", "What I lose"],
  ["wager", "What I wager"],
  ["deposit", "What I deposit"],
]);

/** @param {Visit} visit */
export async function limitsPage(visit) {
  const { api, outbox } = visit.player;
  /** @type {Change} */
  const change = async (path, body, what) => {
    await outbox.post(path, body, what);
    standing.refresh();
    return "Saved. What now holds is shown at the top.";
  };
  const standing = await follow(
    visit,
    () => api.get("limits"),
    (held) => [standingView(visit, held, change)],
    { isPolled: true },
  );
  return [
    standing.node,
    element(
      "div",
      { class: "columns" },
      panel(
        "Set a limit",
        note(
          "A limit covers one coin: set one for each coin that you use. A new or tighter limit holds at once, and a looser one after 24 hours. Periods follow the calendar in UTC.",
        ),
        limitForm(visit, change),
      ),
      panel(
        "Slow down",
        note("The least time from one bet to the next. 0 removes it, after 24 hours."),
        paceForm(change),
      ),
      panel(
        "A break",
        note("No bets for a while. You can still finish a round and withdraw."),
        exclusionForm(api, BREAK, change),
      ),
      panel(
        "Self-exclusion",
        note("No bets for a long time, or for good. You can still withdraw."),
        exclusionForm(api, SELF_EXCLUSION, change),
      ),
    ),
  ];
}

/** @param {Visit} visit @param {Protection} protection @param {Change} change */
function standingView(visit, protection, change) {
  const { limits, paces, cool_off_until: coolOff, self_exclusion_until: exclusion } = protection;
  const pace = protection.seconds_between_rounds;
  const outcome = element("p", { class: "warn", role: "status" });
  /** @type {ChangeButton} */
  const changeButton = (label, path, body) =>
    button(label, async () => {
      outcome.textContent = UNSAVED;
      outcome.textContent = await change(path, body, "change of a limit").then(() => "", explain);
    });
  const rows = limits.map((limit) => limitCells(visit, limit, changeButton));
  return panel(
    "What holds now",
    warning(exclusion && `You are self-excluded ${until(exclusion)}.`),
    warning(coolOff && `You are on a break ${until(coolOff)}.`),
    pace > 0 && note(`Bets are at least ${counted(pace, "second")} apart.`),
    ...paces.map((held) => pendingPace(held, changeButton)),
    rows.length > 0
      ? table("Your limits", ["Limit", "At most"], rows)
      : note("You have no limit on amounts."),
    outcome,
  );
}

/** Setting a limit to what it is now calls off a change that is waiting. @param {Visit} visit @param {Limit} limit @param {ChangeButton} changeButton */
function limitCells({ player }, limit, changeButton) {
  const { kind, period, currency, amount, pending } = limit;
  const isOwn = limit.set_by === "player";
  const becomes = pending?.amount ? `Becomes ${money(pending.amount, currency)}` : "Ends";
  return [
    twoLines(
      `${KINDS.get(kind)} in a ${period}, in ${currency} only`,
      `${money(limit.used)} used, ${money(limit.remaining)} left until ${when(limit.resets)}`,
      !isOwn && "Set by the house",
      pending && element("span", { class: "warn" }, `${becomes} on ${when(pending.effective)}`),
    ),
    element(
      "div",
      {},
      valued(player.purse, amount, currency),
      isOwn &&
        (pending
          ? changeButton("Undo change", "limits", { kind, period, currency, amount })
          : changeButton("Remove", "limits/remove", { kind, period, currency })),
    ),
  ];
}

/** @param {Pace} pace @param {ChangeButton} changeButton */
function pendingPace({ set_by: setter, seconds, pending }, changeButton) {
  if (!pending) return null;
  const becomes = pending.seconds > 0 ? `becomes ${counted(pending.seconds, "second")}` : "ends";
  return element(
    "p",
    { class: "row warn" },
    `The pace of ${counted(seconds, "second")} ${becomes} on ${when(pending.effective)}.`,
    setter === "player" && changeButton("Keep my pace", "pace", { seconds }),
  );
}

/** @param {Visit} visit @param {Change} change */
function limitForm({ house, player }, change) {
  const kind = choice([...KINDS]);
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
    field("Limit's coin", currency),
  );
  return form("Set limit", [fields], (meanwhile) => {
    const units = readTypedAmount(amount.value, house.decimals.get(currency.value) ?? 0);
    const body = {
      kind: kind.value,
      period: period.value,
      currency: currency.value,
      amount: formatAmount(units),
    };
    meanwhile(UNSAVED);
    return change("limits", body, "limit");
  });
}

/** @param {Change} change */
function paceForm(change) {
  const seconds = element("input", { type: "number", min: 0, max: 3600, required: "" });
  return form("Set pace", [field("Seconds between bets", seconds)], (meanwhile) => {
    meanwhile(UNSAVED);
    return change("pace", { seconds: seconds.valueAsNumber }, "pace");
  });
}

/** @param {Api} api @param {Exclusion} kind @param {Change} change */
function exclusionForm(api, { path, what, label, lengths }, change) {
  const length = choice(lengths);
  return form(label, [field(`${label} for`, length)], async (meanwhile) => {
    const days = length.value ? Number(length.value) : Number.POSITIVE_INFINITY;
    const text = `You will not be able to bet for ${length.selectedOptions[0]?.text}, or win a race or draw that ends in that time. Nobody can shorten this, not even the house.`;
    const cost = costView(api, Date.now() + days * DAY_MS);
    if (!(await confirmed("Are you sure?", text, "Confirm", cost))) return "";
    meanwhile(UNSAVED);
    return change(path, length.value ? { days } : { permanent: true }, what);
  });
}

/**
 * What a break would cost. It is filled in once the house answers, since nothing may stand between a player and a
 * break, not even a lost connection.
 * @param {Api} api @param {number} end
 */
function costView(api, end) {
  const cost = element("p", { class: "warn", role: "status" });
  readStandings(api, MOST_OPEN_RACES, 1).then((standings) => {
    const lost = new Intl.ListFormat("en").format(forfeits(standings, end));
    cost.textContent = lost && `As things stand, you give up ${lost}.`;
  }, keepWhatIsShown);
  return cost;
}
