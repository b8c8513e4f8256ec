/** The Referral Bonus: the player's link, the terms, and their commission. */

import { parseAmount } from "../../fair/amount.js";
import { element, facts, table } from "../../ui/dom.js";
import { button, copyButton, explain, newReference, note, panel, twoLines, valued } from "../widgets.js";
import { cutTo, money, when } from "../words.js";
import { follow } from "./following.js";
import { listing } from "./listing.js";

/** @import { Visit } from "../router.js" */

/**
 * @typedef {{currency: string, accrued: string, claimed: string, claimable: string}} Commission
 * @typedef {{code: string, referred: number, terms: {basis: string, share: string} | null,
 *   commissions: Commission[]}} Referral
 */

/** @param {Visit} visit */
export async function referralsPage(visit) {
  const { house, player } = visit;
  const outcome = element("p", { role: "status" });
  const claim = async (/** @type {string} */ currency) => {
    shown.node.inert = true;
    outcome.textContent = await player.api
      .post("referral/claims", { currency, reference: newReference() })
      .then(({ amount }) => `${money(amount, currency)} is now in your balance.`, explain);
    await Promise.all([shown.refresh(), player.purse.refresh()]);
    shown.node.inert = false;
  };
  const [shown, claims] = await Promise.all([
    follow(
      visit,
      () => player.api.get("referral"),
      (/** @type {Referral} */ referral) => [
        invitation(referral, house.signUpRules.open),
        panel("Commission", earnings(visit, referral.commissions, claim), outcome),
      ],
      { isPolled: true },
    ),
    listing(visit, "referral/claims", "claims", ["Time", "Amount"], ({ time, amount, currency }) => [
      when(time),
      valued(player.purse, amount, currency),
    ]),
  ]);
  return [shown.node, panel("Collected", claims)];
}

/** @param {Visit} visit @param {Commission[]} commissions @param {(currency: string) => void} claim */
function earnings({ house, player }, commissions, claim) {
  const rows = commissions.map(({ currency, accrued, claimed, claimable }) => [
    twoLines(
      `${cutTo(accrued, house.decimals.get(currency) ?? 0)} ${currency}`,
      `${money(claimed, currency)} collected`,
    ),
    element(
      "div",
      {},
      valued(player.purse, claimable, currency),
      claimable !== "0" && button(`Collect ${currency}`, () => claim(currency)),
    ),
  ]);
  return rows.length > 0 ? table("Earnings", ["Earned", "To collect"], rows) : note("None yet.");
}

/** A link is of use only where visitors sign up by themselves. @param {Referral} referral @param {boolean} isSignUpOpen */
function invitation({ code, referred, terms }, isSignUpOpen) {
  const link = new URL(`?${new URLSearchParams({ ref: code })}`, location.href).href;
  const copy = isSignUpOpen ? copyButton("Copy link", link) : copyButton("Copy code", code);
  const basis =
    terms?.basis === "theoretical_win"
      ? "the house's expected win on their bets"
      : "what they wager, up to the house's expected win";
  return panel(
    "Invite a friend",
    facts([
      ["Your code", element("code", { id: "referral-code" }, code)],
      isSignUpOpen
        ? ["Your link", element("code", { id: "referral-link" }, link)]
        : ["To use it", "A friend gives it when they sign up."],
      ["Friends so far", `${referred}`],
      [
        "You earn",
        terms
          ? `${money(parseAmount(terms.share) * 100n)}% of ${basis}`
          : "The house pays no commission just now.",
      ],
    ]),
    element("div", { class: "row" }, ...copy),
  );
}
