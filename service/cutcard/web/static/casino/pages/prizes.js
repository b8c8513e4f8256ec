/** What the race's page, the giveaway's and the lobby share. */

import { parseAmount } from "../../fair/amount.js";
import { element } from "../../ui/dom.js";
import { note, panel, twoLines, valued } from "../widgets.js";
import { money, ordinal, promotionName, timeLeft, when } from "../words.js";
import { every } from "./following.js";
import { listing } from "./listing.js";

/** @import { Visit } from "../router.js" */
/** @import { Valuer } from "../widgets.js" */
/** @import { Period } from "./standing.js" */

const LISTED_PRIZES = 10;
const STATES = new Map([
  ["scheduled", "Not started"],
  ["running", "Running"],
  ["counting", "Being counted"],
  ["frozen", "Waiting for the draw"],
  ["closed", "Finished"],
  ["drawn", "Drawn"],
  ["cancelled", "Cancelled"],
  ["void", "Called off"],
]);
const WHAT_COUNTS =
  "Every bet of a finished round counts, except a Play bet that comes back because the dealer does not qualify. A Red Dog push counts nothing, and nor does a round that is voided, expired or reversed.";

/** @param {string} rule the promotion's own */
export function rulePanel(rule) {
  return panel("What counts", element("p", {}, rule), note(WHAT_COUNTS));
}

/** From races and giveaways alike. @param {Visit} visit */
export async function prizesPanel(visit) {
  const prizes = await listing(visit, "winnings", "prizes", ["Won", "Prize"], (prize) => [
    twoLines(
      `${ordinal(prize.place)} in the ${promotionName(prize.kind)}`,
      when(prize.awarded),
      !prize.paid && "Not paid yet",
    ),
    valued(visit.player.purse, prize.amount, prize.currency),
  ]);
  return panel("Your prizes", prizes);
}

/** @param {Period} period */
export function stateName({ state }) {
  return STATES.get(state) ?? state;
}

/** @param {Valuer} valuer @param {Period} period */
export function prizeList(valuer, { prizes, currency }) {
  const listed = prizes.slice(0, LISTED_PRIZES).map((prize) => money(prize));
  const total = prizes.reduce((sum, prize) => sum + parseAmount(prize), 0n);
  const dollars = valuer.inDollars(total, currency);
  const more = prizes.length > LISTED_PRIZES ? `, and ${prizes.length - LISTED_PRIZES} more` : "";
  return twoLines(`${listed.join(" · ")} ${currency}${more}`, dollars && `${dollars} in all`);
}

/** @param {string} pseudonym @param {string} [own] */
export function entrantView(pseudonym, own) {
  return pseudonym === own ? element("strong", { class: "you" }, "You") : element("code", {}, pseudonym);
}

/** The time to its start or its end, which `runCountdowns` keeps current; after those, its state. @param {Period} period */
export function countdown(period) {
  const { state, start, end } = period;
  if (state !== "scheduled" && state !== "running") return stateName(period);
  const [verb, time] = state === "running" ? ["Ends", end] : ["Starts", start];
  const left = element("time", { class: "countdown", datetime: time, title: when(time) }, timeLeft(time));
  return element("span", {}, `${verb} in `, left);
}

/** @param {AbortSignal} signal */
export function runCountdowns(signal) {
  every(1000, signal, () => {
    for (const left of document.querySelectorAll("time.countdown"))
      left.textContent = timeLeft(left.getAttribute("datetime") ?? "");
  });
}
