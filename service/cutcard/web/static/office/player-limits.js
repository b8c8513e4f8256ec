/** A player's limits and exclusions. The operator can change only the house's own. */

import { choice, currencyChoice, field, note, panel, twoLines } from "../casino/widgets.js";
import { capitalised, counted, money } from "../casino/words.js";
import { element, facts } from "../ui/dom.js";
import { columns, optionsOf, pair } from "./browsing.js";
import { actButton, actForm, input, records, typedAmount, utcTime } from "./parts.js";

/** @import { Limit, Protection } from "../casino/pages/limits.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Column } from "./parts.js" */
/** @import { Player } from "./player.js" */
/** @import { Visit } from "./router.js" */

/** @param {Pick<Protection, "cool_off_until" | "self_exclusion_until">} standing @returns {[string, Child][]} */
export function exclusionFacts({ cool_off_until, self_exclusion_until }) {
  const ends = Object.entries({ "Cooling off": cool_off_until, "Self-excluded": self_exclusion_until });
  return ends.flatMap(([label, end]) => {
    if (end === null) return [];
    const text = end.startsWith("9999") ? "For good" : `Until ${utcTime(end)}`;
    return [[label, element("span", { class: "warn" }, text)]];
  });
}

/** @param {Visit} visit @param {Player} player */
export async function limitsSection(visit, player) {
  /** @type {Protection} */
  const protection = await visit.office.read(`${player.path}/limits`);
  const mayChange = visit.office.may("players");
  const pace = protection.seconds_between_rounds;
  /** @type {Column<Limit>[]} */
  const shown = [
    ["Limit", limitName],
    ["Set by", ({ set_by }) => (set_by === "player" ? "The player" : "The house")],
    ["Amount", (limit) => twoLines(money(limit.amount, limit.currency), pendingText(limit)), "figure"],
    ["Used", ({ used, currency }) => money(used, currency), "figure"],
    ["Resets", ({ resets }) => utcTime(resets), "figure"],
  ];
  if (mayChange) shown.push(["Change", (limit) => removeButton(visit, player, limit), "figure"]);
  return [
    panel(
      "Limits",
      facts([...exclusionFacts(protection), pace > 0 && ["Between rounds", counted(pace, "second")]]),
      records("limits", shown, protection.limits, "No limit is set."),
    ),
    mayChange && columns(limitPanel(visit, player), coolOffPanel(visit, player)),
  ];
}

/** @param {{kind: string, period: string}} limit */
function limitName({ kind, period }) {
  return `${capitalised(kind)} in a ${period}`;
}

/** @param {Limit} limit */
function pendingText({ pending, currency }) {
  if (pending === null) return null;
  return `${pending.amount === null ? "None" : money(pending.amount, currency)} from ${utcTime(pending.effective)}`;
}

/** @param {Visit} visit @param {Player} player @param {Limit} limit */
function removeButton(visit, { path }, { set_by, kind, period, currency, pending }) {
  if (set_by === "player" || pending?.amount === null) return null;
  return actButton(visit, "Remove", () => ({
    title: "Remove this limit?",
    text: `${limitName({ kind, period })}, in ${currency}. It holds for 24 more hours.`,
    send: async () => {
      await visit.office.write(`${path}/limits/remove`, { kind, period, currency });
      return "The limit ends in 24 hours.";
    },
  }));
}

/** @param {Visit} visit @param {Player} player */
function limitPanel(visit, { name, path }) {
  const { office } = visit;
  const kind = choice(optionsOf(["loss", "wager", "deposit"]));
  const period = choice(optionsOf(["day", "week", "month"]));
  const amount = input({ inputmode: "decimal", required: "" });
  const currency = currencyChoice(office.decimals, "USDT");
  const fields = [
    pair(field("Kind", kind), field("Period", period)),
    pair(field("Amount", amount), field("Currency", currency)),
  ];
  const form = actForm(visit, "Set limit", fields, () => {
    const body = {
      kind: kind.value,
      period: period.value,
      currency: currency.value,
      amount: typedAmount(office, amount.value, currency.value),
    };
    return {
      title: `Limit ${name}?`,
      text: `${limitName(body)}: ${money(body.amount, body.currency)}. A new or tighter limit holds at once, and a looser one after 24 hours.`,
      send: () => office.write(`${path}/limits`, body).then(() => "The limit is saved."),
    };
  });
  return panel("Set a limit", form);
}

/** @param {Visit} visit @param {Player} player */
function coolOffPanel(visit, { name, path }) {
  const days = input({ type: "number", min: 1, max: 42, required: "" });
  const form = actForm(visit, "Start cool-off", [field("Days", days)], () => ({
    title: `Stop the bets of ${name} for ${counted(days.valueAsNumber, "day")}?`,
    text: "Nobody can shorten a cool-off, not even you.",
    send: async () => {
      await visit.office.write(`${path}/cool-off`, { days: days.valueAsNumber });
      return "The cool-off has begun.";
    },
  }));
  return panel("Cool-off", note("No bets and no prizes for a while. The player can still withdraw."), form);
}
