/** Payments to the player's deposit addresses, which count their confirmations live. */

import { element, table } from "../../ui/dom.js";
import { labelledCode, panel, twoLines, valued } from "../widgets.js";
import { counted, when } from "../words.js";
import { follow } from "./following.js";
import { listing, PAGE, readNewest } from "./listing.js";

/** @import { Visit } from "../router.js" */

/**
 * `status` is how it stands on the chain, and `state` what the house has made of it.
 * @typedef {{time: string, currency: string, network: string, amount: string, transaction_id: string,
 *   status: string, state: string, confirmations: number, needed: number | null}} Payment
 */

const HEADINGS = ["Payment", "Amount"];
const STATES = new Map([
  ["confirming", ["Confirming"]],
  ["credited", ["Credited"]],
  ["too-small", ["Under the least deposit", "It is credited once your payments add up to that."]],
  ["gone", ["Dropped", "The chain dropped or replaced it, so it was not credited."]],
  ["reversed", ["Reversed", "It was credited, and then taken back."]],
]);

/** @param {Visit} visit */
export async function paymentsPanel(visit) {
  const cells = (/** @type {Payment} */ payment) => paymentCells(visit, payment);
  return panel("Payments", await listing(visit, "payments", "payments", HEADINGS, cells));
}

/** The recent ones that may yet be credited. It takes no room while there are none. @param {Visit} visit */
export async function waitingPayments(visit) {
  const read = async () => {
    const { items } = await readNewest(visit.player.api, "payments", "payments", PAGE);
    return items.filter(({ state, status }) => state === "too-small" || status === "seen");
  };
  const { node } = await follow(visit, read, (payments) => {
    const rows = payments.map((payment) => paymentCells(visit, payment));
    return [rows.length > 0 && panel("On the way", table("payments", HEADINGS, rows))];
  });
  return node;
}

/** @param {Visit} visit @param {Payment} payment */
function paymentCells({ house, player }, payment) {
  const [name = payment.state, reason = null] = STATES.get(payment.state) ?? [];
  return [
    twoLines(
      name,
      reason,
      payment.status === "seen" && confirmationsView(payment),
      when(payment.time),
      labelledCode(`On ${house.networkName(payment.network)}, transaction`, payment.transaction_id),
    ),
    valued(player.purse, payment.amount, payment.currency),
  ];
}

/** @param {Payment} payment */
function confirmationsView({ confirmations, needed }) {
  if (needed === null) return counted(confirmations, "confirmation");
  return element(
    "span",
    { class: "confirmations" },
    `${confirmations} of ${counted(needed, "confirmation")}`,
    element("progress", { value: confirmations, max: needed, "aria-hidden": "true" }),
  );
}
