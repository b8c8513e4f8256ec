/** What the race's page and the giveaway's share. */

import { element } from "../../ui/dom.js";
import { panel } from "../widgets.js";
import { money, when } from "../words.js";
import { listing } from "./listing.js";

/** @import { Api } from "../../play/api.js" */

/** From races and giveaways alike. @param {Api} api */
export async function prizesPanel(api) {
  const prizes = await listing(
    api,
    "winnings",
    "prizes",
    ["Won", "In", "Place", "Prize", "Paid"],
    (prize) => [
      when(prize.awarded),
      prize.kind,
      `${prize.place}`,
      money(prize.amount, prize.currency),
      prize.paid ? when(prize.paid) : "not yet",
    ],
  );
  return panel("Your prizes", prizes.node);
}

/** @param {{prizes: string[], currency: string}} period */
export function prizeList({ prizes, currency }) {
  return `${prizes.map((prize) => money(prize)).join(" · ")} ${currency}`;
}

/** @param {string} pseudonym @param {string} [own] */
export function entrantView(pseudonym, own) {
  return pseudonym === own ? element("strong", { class: "you" }, "You") : element("code", {}, pseudonym);
}
