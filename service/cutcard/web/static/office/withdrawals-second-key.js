/** Credits that wait for a second key, and the amounts above which one is needed. */

import { readTypedAmount } from "../casino/typed-amount.js";
import { currencyChoice, field, note, panel, twoLines } from "../casino/widgets.js";
import { capitalised, money } from "../casino/words.js";
import { formatAmount } from "../fair/amount.js";
import { element } from "../ui/dom.js";
import { columns, pair, playerLink } from "./browsing.js";
import { actButton, actForm, input, records, utcTime } from "./parts.js";

/** @import { Column } from "./parts.js" */
/** @import { Visit } from "./router.js" */

/**
 * @typedef {{id: string, kind: string, subject: string, player: string, currency: string, amount: string,
 *   reason: string | null, first_key: string, first_key_name: string | null, time: string}} Waiting
 * @typedef {{amounts: Record<string, string>, waiting: Waiting[]}} SecondKey
 */

/** @param {Waiting} waiting */
export function firstKeyName({ first_key, first_key_name }) {
  return first_key_name ?? first_key;
}

/** @param {Visit} visit @param {SecondKey} secondKey */
export function creditsPanel(visit, { waiting }) {
  const { office } = visit;
  const credits = waiting.filter(({ kind }) => kind !== "withdrawal");
  /** @type {Column<Waiting>[]} */
  const shown = [
    ["Credit", ({ amount, currency, time }) => twoLines(money(amount, currency), utcTime(time))],
    ["Player", ({ player }) => playerLink(office, player)],
    ["For", ({ kind, reason, subject }) => twoLines(capitalised(kind), reason ?? subject)],
    ["First key", firstKeyName],
  ];
  if (office.may("cashier")) shown.push(["Decide", (credit) => creditButtons(visit, credit), "figure"]);
  return credits.length > 0 && panel("Credits that need a second key", records("credits", shown, credits));
}

/** @param {Visit} visit @param {Waiting} credit */
function creditButtons(visit, credit) {
  const { office } = visit;
  const { id, kind, player, currency, amount, reason, subject } = credit;
  const sum = money(amount, currency);
  const text = `${firstKeyName(credit)} asked for this ${kind} for ${player}: ${reason ?? subject}`;
  const body = {
    currency,
    amount,
    reference: subject,
    ...(kind === "adjustment" && { direction: "credit", reason }),
  };
  const repeat = async () => {
    const reply = await office.write(`players/${player}/${kind}s`, body);
    return reply.state === "waiting" ? reply.detail : `Credited ${sum}.`;
  };
  const dismiss = () => office.write(`cashier/second-key/${id}/dismiss`).then(() => "Nothing was credited.");
  return element(
    "span",
    { class: "buttons" },
    credit.first_key !== office.key.id &&
      actButton(visit, "Credit", () => ({ title: `Credit ${sum}?`, text, send: repeat })),
    actButton(visit, "Dismiss", () => ({ title: `Dismiss the credit of ${sum}?`, text, send: dismiss })),
  );
}

/** @param {Visit} visit @param {SecondKey} secondKey */
export function amountsPanel(visit, { amounts }) {
  const mayChange = visit.office.may("admin");
  /** @type {Column<[string, string]>[]} */
  const shown = [
    ["Currency", ([currency]) => currency],
    ["Two keys above", ([currency, above]) => money(above, currency), "figure"],
  ];
  const remove = (/** @type {[string, string]} */ [currency]) =>
    actButton(visit, "Remove", () => amountAct(visit, currency, null));
  if (mayChange) shown.push(["Change", remove, "figure"]);
  return columns(
    panel(
      "Second key",
      note("Above its currency's amount, an approval or a credit waits until a different key repeats it."),
      records("amounts", shown, Object.entries(amounts), "No amount is set, so one key is always enough."),
    ),
    mayChange && panel("Ask for a second key", amountForm(visit)),
  );
}

/** @param {Visit} visit */
function amountForm(visit) {
  const { decimals } = visit.office;
  const amount = input({ inputmode: "decimal", required: "" });
  const currency = currencyChoice(decimals, "USDT");
  return actForm(visit, "Set amount", [pair(field("Above", amount), field("Currency", currency))], () => {
    const above = readTypedAmount(amount.value, decimals.get(currency.value) ?? 0);
    return amountAct(visit, currency.value, formatAmount(above));
  });
}

/** @param {Visit} visit @param {string} currency @param {string | null} above */
function amountAct({ office }, currency, above) {
  const text =
    above === null
      ? `One key is enough for any amount of ${currency}.`
      : `Approvals and credits above ${money(above, currency)} need two keys.`;
  const send = () => office.write("cashier/second-key", { currency, above }).then(() => text);
  return { title: "Change when a second key is needed?", text, send };
}
