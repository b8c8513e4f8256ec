/** The Referral Bonus: the player's link, the terms, and their commission. */

import { parseAmount } from "../../fair/amount.js";
import { element, facts, table } from "../../ui/dom.js";
import { button, explain, newReference, note, panel } from "../widgets.js";
import { cutTo, money, when } from "../words.js";
import { listing } from "./listing.js";

/** @import { Visit } from "../router.js" */
/** @typedef {{currency: string, accrued: string, claimed: string, claimable: string}} Commission */

/** @param {Visit} visit */
export async function referralsPage({ house, player: { api, purse } }) {
  const [referral, claims] = await Promise.all([
    api.get("referral"),
    listing(api, "referral/claims", "claims", ["Time", "Amount"], ({ time, amount, currency }) => [
      when(time),
      money(amount, currency),
    ]),
  ]);
  const [earnings, outcome] = [element("div"), element("p", { role: "status" })];
  const claim = async (/** @type {string} */ currency) => {
    earnings.inert = true;
    outcome.textContent = await api
      .post("referral/claims", { currency, reference: newReference() })
      .then(({ amount }) => `${money(amount, currency)} is now in your balance.`, explain);
    await Promise.all([claims.reload(), purse.refresh()]);
    show((await api.get("referral")).commissions);
    earnings.inert = false;
  };
  const show = (/** @type {Commission[]} */ commissions) => {
    const rows = commissions.map(({ currency, accrued, claimed, claimable }) => [
      currency,
      cutTo(accrued, house.decimals.get(currency) ?? 0),
      money(claimed),
      claimable === "0" ? "0" : button(`Claim ${money(claimable, currency)}`, () => claim(currency)),
    ]);
    earnings.replaceChildren(
      rows.length > 0
        ? table("Earnings", ["Currency", "Earned", "Claimed", "To claim"], rows)
        : note("None yet."),
    );
  };
  show(referral.commissions);
  return [
    invitation(referral, house.isDemo),
    panel("Commission", earnings, outcome),
    panel("Claims", claims.node),
  ];
}

/** Only a demo house signs visitors up by itself, so only there is a link any use. @param {{code: string, referred: number, terms: {basis: string, share: string} | null}} referral @param {boolean} isDemo */
function invitation({ code, referred, terms }, isDemo) {
  const link = new URL(`?${new URLSearchParams({ ref: code })}`, location.href).href;
  const copied = element("span", { class: "good", role: "status" });
  const copy = async () => {
    copied.textContent = await navigator.clipboard.writeText(isDemo ? link : code).then(
      () => "Copied.",
      () => "Select it, and copy it by hand.",
    );
  };
  const basis =
    terms?.basis === "theoretical_win"
      ? "the house's expected win on their bets"
      : "what they wager, up to the house's expected win";
  return panel(
    "Invite a friend",
    facts([
      ["Your code", element("code", { id: "referral-code" }, code)],
      isDemo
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
    element("div", { class: "row" }, button(isDemo ? "Copy link" : "Copy code", copy), copied),
  );
}
