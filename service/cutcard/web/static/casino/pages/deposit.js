/** Where to send coins. Coins on the wrong network are lost, so no address outlives the choice that it was for. */

import { formatAmount } from "../../fair/amount.js";
import { Refusal } from "../../play/api.js";
import { element, facts, svg } from "../../ui/dom.js";
import { smallest } from "../typed-amount.js";
import { button, copyButton, currencyChoice, explain, field, note, panel, warning } from "../widgets.js";
import { counted, money, until } from "../words.js";
import { follow } from "./following.js";
import { paymentsPanel } from "./payments.js";
import { restriction } from "./standing.js";

/** @import { CashierTerms } from "../../play/types.js" */
/** @import { House } from "../house.js" */
/** @import { Visit } from "../router.js" */
/** @import { Account } from "./standing.js" */

/**
 * @typedef {{address: string, qr_code: string[], least_deposit: string, confirmations: number | null,
 *   withdraw_only: boolean}} Address
 * @typedef {{given?: Address, instructions?: string, least?: string, refusal?: string}} Way how to pay, or why not
 */

const ONLY_WITHDRAWN = "What you send cannot be bet, only withdrawn.";
const UNSIGNED = "The house has not signed for the address that it gave, so it is not shown. Send nothing.";

/** A demo takes no coins. @param {House} house */
export function depositButton(house) {
  const open = () => location.assign("#/deposit");
  return house.isDemo ? null : element("p", { class: "row" }, button("Deposit", open, { class: "primary" }));
}

/** @param {Visit} visit */
export async function depositPage(visit) {
  const { house, player } = visit;
  if (house.isDemo) return [panel("Play money", note("This house has play money, and takes no deposits."))];
  const [payments] = await Promise.all([paymentsPanel(visit), house.loadCurrencies()]);
  const currency = currencyChoice(house.decimals, player.purse.currency);
  const network = element("select");
  const place = element("div", { class: "deposit" });
  let choice = new AbortController();

  const showWay = async () => {
    choice.abort();
    choice = new AbortController();
    const { signal } = choice;
    place.replaceChildren();
    if (!network.value) return place.append(note("Choose the network that your wallet will send on."));
    const view = await wayView({ house, player, signal }, currency.value, network.value).catch((error) =>
      element("p", { class: "bad" }, explain(error)),
    );
    if (!signal.aborted) place.append(view);
  };
  const showCurrency = () => {
    network.replaceChildren(...networkOptions(house, currency.value));
    return showWay();
  };
  visit.signal.throwIfAborted();
  visit.signal.addEventListener("abort", () => choice.abort());
  currency.addEventListener("change", showCurrency);
  network.addEventListener("change", showWay);
  await showCurrency();
  const fields = element(
    "div",
    { class: "deposit-choice" },
    field("Deposit coin", currency),
    field("Network", network),
  );
  return [element("div", { class: "columns" }, panel("Send coins", fields, place), payments)];
}

/** A network is chosen for the player only where no other could serve. @param {House} house @param {string} currency */
function networkOptions(house, currency) {
  const all = Object.entries(house.currency(currency).terms);
  const served = all.filter(
    ([, terms]) => terms.deposits && (terms.confirmations !== null || terms.instructions),
  );
  const candidates = served.length > 0 ? served : all;
  const chosen = candidates.length === 1 ? candidates[0]?.[0] : null;
  const options = all.map(
    ([name]) => new Option(house.networkName(name), name, name === chosen, name === chosen),
  );
  return chosen ? options : [new Option("Choose…", ""), ...options];
}

/** @param {Visit} visit @param {string} currency @param {string} network */
async function wayView(visit, currency, network) {
  const { house, player } = visit;
  let heeded = "";
  const read = async () => {
    const [account, { limits }] = await Promise.all([
      player.api.get("me"),
      player.api.get("limits"),
      house.loadCurrencies(),
    ]);
    const way = await readWay(visit, currency, network);
    const room = roomIn(limits, currency);
    const isAtLimit = way.given?.withdraw_only || room === "0";
    const caution =
      exclusion(account) || (isAtLimit ? `You are at your deposit limit. ${ONLY_WITHDRAWN}` : "");
    return { way, room, caution, isHeeded: caution === heeded };
  };
  const refresh = () => {
    view.refresh();
  };
  const view = await follow(visit, read, ({ way, room, caution, isHeeded }) => {
    if (way.refusal) return [warning(way.refusal), button("Try again", refresh)];
    const heed = () => {
      heeded = caution;
      refresh();
    };
    const alert = caution && element("p", { class: "warn", role: "alert" }, caution);
    if (caution && !isHeeded) return [alert, button("Deposit anyway", heed)];
    const name = house.networkName(network);
    return [
      alert,
      element("h3", { id: "deposit-network" }, name),
      note(`Send only ${currency}, and only on this network. Anything else may be lost.`),
      warning(house.isForTestNets && "Never send real coins here."),
      ...(way.given
        ? addressView(way.given)
        : [element("p", { class: "instructions" }, way.instructions ?? "")]),
      termsView(way, currency),
      !caution &&
        room &&
        note(`Your deposit limit leaves ${money(room, currency)}. A larger payment can only be withdrawn.`),
    ];
  });
  return view.node;
}

/** @param {Visit} visit @param {string} currency @param {string} network @returns {Promise<Way>} */
async function readWay({ house, player }, currency, network) {
  const terms = /** @type {CashierTerms} */ (house.currency(currency).terms[network]);
  const refusal = `This house takes no deposits of ${currency} on ${house.networkName(network)} at present.`;
  if (!terms.deposits) return { refusal };
  if (terms.confirmations === null && terms.instructions)
    return { instructions: terms.instructions, least: terms.least_deposit };
  try {
    const given = await player.api.post("deposit-addresses", { currency, network, qr_code: true });
    // A signed address is all that a player has to show for a deposit that is never booked.
    if (!(await player.auditor.isSignedFor(network, given.address))) return { refusal: UNSIGNED };
    return { given, least: given.least_deposit };
  } catch (error) {
    // Where no teller serves, there is no stock to wait for.
    const isUnserved = error instanceof Refusal && error.code === "conflict" && terms.confirmations === null;
    return { refusal: isUnserved ? refusal : explain(error) };
  }
}

/** What the tightest deposit limit leaves, if there is one. @param {{kind: string, currency: string, remaining: string}[]} limits @param {string} currency */
function roomIn(limits, currency) {
  const own = limits.filter((limit) => limit.kind === "deposit" && limit.currency === currency);
  const room = smallest(own.map(({ remaining }) => remaining));
  return room === null ? null : formatAmount(room);
}

/** Why the player could not bet a deposit, or "". @param {Account} account */
function exclusion(account) {
  const { cool_off_until: coolOff, self_exclusion_until: excluded } = account;
  if (excluded) return `You are self-excluded ${until(excluded)}. ${ONLY_WITHDRAWN}`;
  if (coolOff) return `You are on a break ${until(coolOff)}. ${ONLY_WITHDRAWN}`;
  return restriction(account);
}

/** @param {Address} given */
function addressView({ address, qr_code: rows }) {
  const modules = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`),
  );
  const viewBox = `0 0 ${rows.length} ${rows.length}`;
  return [
    svg(
      "svg",
      { class: "qr-code", viewBox, role: "img", "aria-label": "QR code of the address" },
      svg("path", { d: modules.join("") }),
    ),
    element("code", { id: "deposit-address", class: "quotable" }, address),
    element("div", { class: "row" }, ...copyButton("Copy address", address)),
  ];
}

/** @param {Way} way @param {string} currency */
function termsView({ given, least = "0" }, currency) {
  const confirmations = given?.confirmations ?? null;
  return facts([
    least === "0"
      ? Boolean(given) && ["Least deposit", "Any amount"]
      : ["Least deposit", money(least, currency)],
    confirmations !== null && ["Credited after", counted(confirmations, "confirmation")],
  ]);
}
