/** What a coin is worth in dollars: setting a rate, and correcting a wrong one. */

import { readTypedAmount } from "../casino/typed-amount.js";
import {
  choice,
  confirmed,
  currencyChoice,
  field,
  form,
  note,
  panel,
  twoLines,
  warning,
} from "../casino/widgets.js";
import { counted, dollars, money } from "../casino/words.js";
import { formatAmount } from "../fair/amount.js";
import { element } from "../ui/dom.js";
import { columns, pair } from "./browsing.js";
import { withQuery } from "./office.js";
import { actForm, badge, input, link, pagedRecords, records, utcTime } from "./parts.js";

/** @import { Visit } from "./router.js" */
/** @typedef {{currency: string, rate: string, from: string, time: string, corrections: {wrong: string}[]}} Rate */

const RATE_DECIMALS = 18;

/** With every decimal, since a coin may be worth under a cent. @param {string} rate */
function rateText(rate) {
  return `$${money(rate)}`;
}

/** @param {HTMLInputElement} control */
function typedRate(control) {
  return formatAmount(readTypedAmount(control.value, RATE_DECIMALS));
}

/** @param {Rate} rate */
function rateCell({ rate, corrections }) {
  return twoLines(rateText(rate), ...corrections.map(({ wrong }) => `Corrected from ${rateText(wrong)}`));
}

/** To the form, with this coin chosen. @param {string} currency */
export function rateLink(currency) {
  return link("Set a rate", withQuery("#/promotions/rates", { currency }));
}

/** @param {Visit} visit */
export async function ratesSection(visit) {
  const { office, query } = visit;
  const [current, recent, history] = await Promise.all([
    office.read("rates"),
    office.read("rates/history", { limit: 100 }),
    pagedRecords(office, "rates/history", { limit: 10 }, "rates", [
      ["Currency", ({ currency }) => currency],
      ["Set", ({ time }) => utcTime(time)],
      ["One coin", rateCell, "figure"],
    ]),
  ]);
  /** @type {Map<string, Rate>} */
  const rates = new Map(current.rates.map((/** @type {Rate} */ rate) => [rate.currency, rate]));
  const list = records(
    "current rates",
    [
      ["Currency", ({ code }) => code],
      ["Set", ({ rate }) => (rate ? utcTime(rate.time) : null)],
      ["One coin", ({ rate }) => (rate ? rateText(rate.rate) : badge("No rate", "warn")), "figure"],
    ],
    [...office.decimals.keys()].map((code) => ({ code, rate: rates.get(code) })),
  );
  const asked = query.get("currency");
  const forms = [
    newRatePanel(visit, current.missing.includes(asked) ? asked : current.missing[0]),
    rates.size > 0 && correctionPanel(visit, recent.rates),
  ];
  return [
    columns(panel("Dollar rates", list), element("div", { class: "stack" }, ...forms)),
    panel("History", history),
  ];
}

/** @param {Visit} visit @param {string} [missing] a currency that has no rate */
function newRatePanel(visit, missing) {
  const { office } = visit;
  const currency = currencyChoice(office.decimals, missing);
  const rate = input({ inputmode: "decimal", required: "" });
  const fields = [pair(field("Currency", currency), field("Dollars for one coin", rate))];
  const set = async () => {
    const body = { rates: { [currency.value]: typedRate(rate) } };
    const [effect] = (await office.write("rates/preview", body)).rates;
    const worth = `1 ${effect.currency} at ${rateText(effect.rate)}`;
    const jump = warning(effect.last && effect.unusual && "That is far from the last rate. Check it again.");
    if (await confirmed(`Value ${worth}?`, effectText(effect), "Set rate", jump)) {
      await office.write("rates", body);
      await visit.refresh(`The house values ${worth}.`);
    }
    return "";
  };
  return panel("Set a rate", form("Set rate", fields, set));
}

/** @param {{last: {rate: string} | null, waiting_rounds: number, waiting_usd: string}} effect */
function effectText({ last, waiting_rounds, waiting_usd }) {
  if (last) return `The last rate was ${rateText(last.rate)}. Rounds that have settled keep their value.`;
  return `This first rate also values ${counted(waiting_rounds, "earlier round")}, at ${dollars(waiting_usd)}.`;
}

/** @param {Visit} visit @param {Rate[]} recent */
function correctionPanel(visit, recent) {
  const named = (/** @type {Rate} */ { currency, rate, time }) =>
    `${currency} at ${rateText(rate)}, set ${utcTime(time)}`;
  const wrong = choice(recent.map((rate, index) => [String(index), named(rate)]));
  const [right, reason] = [input({ inputmode: "decimal", required: "" }), input({ required: "" })];
  const fields = [field("Wrong rate", wrong), pair(field("Right rate", right), field("Reason", reason))];
  const correct = actForm(visit, "Correct rate", fields, () => {
    const { currency, rate, from } = /** @type {Rate} */ (recent[wrong.selectedIndex]);
    const body = { currency, wrong: rate, from, rate: typedRate(right), reason: reason.value };
    return {
      title: `Correct ${currency} from ${rateText(rate)} to ${rateText(body.rate)}?`,
      text: "Reports, and races and draws that have not closed, are valued again. Closed ones stand.",
      send: () => visit.office.write("rates/corrections", body).then(() => "The rate is corrected."),
    };
  });
  return panel(
    "Correct a rate",
    note("This replaces one of the last 100 rates, for all the time that it held."),
    correct,
  );
}
