/** What referrers earn: the house's terms, one referrer's own, and what has accrued. */

import { readTypedAmount } from "../casino/typed-amount.js";
import { choice, field, note, panel } from "../casino/widgets.js";
import { cutTo, Mistake, money } from "../casino/words.js";
import { formatAmount, parseAmount } from "../fair/amount.js";
import { element } from "../ui/dom.js";
import { columns, PLAYER_ID, playerLink } from "./browsing.js";
import { actButton, actForm, input, pagedRecords, utcTime } from "./parts.js";

/** @import { Column } from "./parts.js" */
/** @import { Visit } from "./router.js" */
/** @typedef {{share: string, basis: string}} Terms */

const PERCENT_DECIMALS = 16;
const BASES = new Map([
  ["theoretical_win", "the theoretical win"],
  ["counted", "the counted stakes"],
]);

/** @param {Terms} terms */
function termsText({ share, basis }) {
  return `${money(parseAmount(share) * 100n)}% of ${BASES.get(basis)}`;
}

/** @param {Visit} visit */
export async function commissionSection(visit) {
  const { office } = visit;
  /** @type {Column<{player: string}>} */
  const referrer = ["Referrer", ({ player }) => playerLink(office, player)];
  /** @param {string} heading @param {string} member @returns {Column<any>} */
  const figure = (heading, member) => [
    heading,
    (each) => `${cutTo(each[member], office.decimals.get(each.currency) ?? 0)} ${each.currency}`,
    "figure",
  ];
  const [{ terms }, own, earned] = await Promise.all([
    office.read("referral/terms", { limit: 1 }),
    pagedRecords(office, "referral/referrers", {}, "referrers", [
      referrer,
      ["Earns", termsText],
      ["Since", ({ from }) => utcTime(from)],
      ["Change", ({ player }) => clearButton(visit, player), "figure"],
    ]),
    pagedRecords(office, "referral/commissions", {}, "commissions", [
      referrer,
      figure("Accrued", "accrued"),
      figure("Claimed", "claimed"),
      figure("Claimable", "claimable"),
    ]),
  ]);
  const [house] = terms;
  const standing = house
    ? `Referrers earn ${termsText(house)}, since ${utcTime(house.from)}.`
    : "None are set.";
  return [
    columns(
      panel(
        "The house's terms",
        element("p", {}, standing),
        note("A round never earns more than its theoretical win."),
      ),
      termsPanel(visit),
    ),
    panel("Referrers with their own terms", own),
    panel("Commission", earned),
  ];
}

/** @param {Visit} visit */
function termsPanel(visit) {
  const [percent, player] = [input({ inputmode: "decimal", required: "" }), input()];
  const basis = choice([...BASES]);
  const fields = [
    field("Share, in percent", percent),
    field("Of", basis),
    field("One referrer's id (empty for the house's terms)", player),
  ];
  const form = actForm(visit, "Set terms", fields, () => {
    const share = readTypedAmount(percent.value.replace("%", ""), PERCENT_DECIMALS) / 100n;
    if (share > parseAmount("1")) throw new Mistake("A share is at most 100%.");
    const id = player.value.trim();
    if (id && !PLAYER_ID.test(id)) throw new Mistake("Type the referrer's id, which starts with ply_.");
    const body = { share: formatAmount(share), basis: basis.value };
    const path = id ? `players/${id}/referral-terms` : "referral/terms";
    return {
      title: `Pay ${termsText(body)}?`,
      text: `This holds for ${id || "every referrer who has no terms of their own"}, on rounds that settle from now on.`,
      send: () => visit.office.write(path, body).then(() => "The terms are set."),
    };
  });
  return panel("Set terms", form);
}

/** @param {Visit} visit @param {string} player */
function clearButton(visit, player) {
  return actButton(visit, "Clear", () => ({
    title: "Clear these terms?",
    text: `From now on, ${player} earns by the house's terms.`,
    send: () =>
      visit.office.write(`players/${player}/referral-terms/clear`).then(() => "The terms are cleared."),
  }));
}
