/** The player's rounds, each checked again here, and the files for an offline verifier. */

import { sumAmounts } from "../../fair/amount.js";
import { splitCards } from "../../fair/cards.js";
import { readProof } from "../../fair/shapes.js";
import { weighDeck } from "../../play/elsewhere.js";
import { findReversal } from "../../play/ledger.js";
import { roundIdOf } from "../../play/place.js";
import { cardElement } from "../../ui/card.js";
import { element, table } from "../../ui/dom.js";
import { journalButtons, showProof, stopView, wholeEvidenceButton } from "../evidence.js";
import { button, choice, field, note, panel, twoLines, valued } from "../widgets.js";
import { counted, DAY_MS, money, tableName, when } from "../words.js";
import { follow } from "./following.js";
import { PAGE, readNewest } from "./listing.js";
import { netOf, resultsChart } from "./results-chart.js";

/** @import { Proof } from "../../fair/types.js" */
/** @import { Round, Stop } from "../../play/types.js" */
/** @import { House } from "../house.js" */
/** @import { Visit } from "../router.js" */
/** @typedef {Awaited<ReturnType<typeof check>>} Checked */

const ROUNDS_AT_ONCE = 200;
const STATES = new Map([
  ["voided", "Voided"],
  ["expired", "Expired"],
  ["reversed", "Reversed"],
]);

/** @param {Visit} visit */
export async function historyPage(visit) {
  const { house, player } = visit;
  const readFault = () => player.journal.fault();
  const [rounds, fault] = await Promise.all([
    roundsPanels(visit),
    follow(visit, readFault, (stop) => [stop && stopView(house, player, stop)]),
  ]);
  return [
    fault.node,
    ...rounds,
    panel(
      "Check it yourself",
      note(
        "The journal is what this browser saved as you played. The whole evidence adds the house's own signed account of every round and payment, from every device, so that it is held to both.",
      ),
      ...(await journalButtons(house, player)),
      element(
        "div",
        { class: "row" },
        ...wholeEvidenceButton(house, player),
        element("a", { class: "button", href: "verify" }, "Open the verifier"),
      ),
    ),
  ];
}

/** The filters and the chart work on the latest rounds, and the player can reach further back. @param {Visit} visit */
async function roundsPanels(visit) {
  const { house, player } = visit;
  const filters = filtersView(house);
  const wanted = { rounds: ROUNDS_AT_ONCE, rows: PAGE };
  const more = (
    /** @type {string} */ label,
    /** @type {"rounds" | "rows"} */ what,
    /** @type {number} */ count,
  ) =>
    button(label, () => {
      wanted[what] += count;
      shown.refresh();
    });
  const read = async () => {
    const { items, hasMore } = await readNewest(player.api, "rounds", "rounds", wanted.rounds);
    /** @type {Round[]} */
    const rounds = items.filter(filters.matches);
    const [fault, { pems }] = await Promise.all([player.journal.fault(), house.trust.pin()]);
    const { currency } = player.purse;
    // With the pinned keys among the data, the marks are drawn again when those change.
    return { rounds, rows: wanted.rows, searched: items.length, hasMore, currency, fault, pems };
  };
  const shown = await follow(visit, read, async ({ rounds, rows, searched, hasMore, currency, fault }) => {
    const checked = await Promise.all(rounds.slice(0, rows).map((round) => check(visit, round, fault)));
    const cells = checked.map((each) => cellsOf(visit, each));
    const alarm = checked.find((each) => each.alarm?.newKey)?.alarm;
    const acceptKey = () => house.trust.pinNewKey(String(alarm?.newKey)).then(shown.refresh);
    const reach = `${rounds.length} of your ${hasMore ? "latest " : ""}${counted(searched, "round")}.`;
    return [
      alarm ? stopView(house, player, alarm.toStop(null), acceptKey) : null,
      resultsChart(visit, rounds, currency),
      panel(
        "Rounds",
        note(searched > 0 ? reach : "None yet."),
        cells.length > 0 && table("Rounds", ["Round", "Cards", "Staked", "Result", "Proof"], cells),
        element(
          "div",
          { class: "row" },
          rounds.length > rows && more("Show more", "rows", PAGE),
          hasMore && more("Look further back", "rounds", ROUNDS_AT_ONCE),
        ),
      ),
    ];
  });
  filters.node.addEventListener("change", shown.refresh);
  return [filters.node, shown.node];
}

/** @param {House} house */
function filtersView(house) {
  const anyOf = (/** @type {string} */ any, /** @type {[string, string][]} */ options) =>
    choice([["", any], ...options]);
  const place = anyOf(
    "All tables",
    house.tables.map(({ id }) => [id, tableName(id)]),
  );
  const coin = anyOf(
    "All coins",
    [...house.decimals.keys()].map((code) => [code, code]),
  );
  const result = anyOf("Any result", [
    ["won", "Won"],
    ["lost", "Lost"],
    ["even", "Broke even"],
    ["other", "Not settled"],
  ]);
  const days = anyOf("Any time", [
    ["1", "Last 24 hours"],
    ["7", "Last 7 days"],
    ["30", "Last 30 days"],
  ]);
  const matches = (/** @type {Round} */ round) =>
    ["", round.table].includes(place.value) &&
    ["", round.currency].includes(coin.value) &&
    ["", resultOf(round)].includes(result.value) &&
    (!days.value || Date.parse(round.time) > Date.now() - Number(days.value) * DAY_MS);
  const fields = [field("Table", place), field("Coin", coin), field("Result", result), field("Played", days)];
  return {
    node: element("div", { class: "filters", role: "group", "aria-label": "Filters" }, ...fields),
    matches,
  };
}

/** @param {Round} round */
function resultOf(round) {
  if (round.state !== "settled") return "other";
  const net = netOf(round);
  return net > 0n ? "won" : net < 0n ? "lost" : "even";
}

/**
 * `failure` is what a proof alone cannot show: that play stopped at this round, or that our key did not sign it.
 * @param {Visit} visit @param {Round} round @param {Stop | null} fault
 */
async function check({ house: { trust }, player }, round, fault) {
  const proof = round.proof ? readProof(round.proof) : null;
  const alarm = proof && (await trust.examine(proof)).alarm;
  const bet = proof && "bet" in proof ? proof.bet : null;
  const owner =
    proof && !alarm ? await weighDeck({ ...player, trust }, proof, proof.record.ending, bet) : null;
  const stoppedAt = fault?.seen.commitment;
  const failure =
    (stoppedAt && roundIdOf(stoppedAt) === round.id && fault.message) ||
    (owner?.kind === "fault" && owner.message);
  return { round, proof, failure, alarm, isByOtherKey: owner?.code === "other-key" };
}

/** The figures come from the proof where there is one, since that is what the mark vouches for. @param {Visit} visit @param {Checked} checked */
function cellsOf(visit, checked) {
  const { round, proof } = checked;
  const figures = proof?.record ?? round;
  const currency = String(figures.currency);
  const cards = proof ? splitCards(proof.record.dealt) : Object.values(round.cards).flat();
  return [
    twoLines(tableName(round.table), when(round.time)),
    element("span", { class: "dealt-cards" }, ...cards.map((card) => cardElement(card, { compact: true }))),
    money(sumAmounts(figures.bets), currency),
    round.state === "settled"
      ? valued(visit.player.purse, netOf(figures), currency, { signed: true })
      : (STATES.get(round.state) ?? "In play"),
    markOf(visit, checked),
  ];
}

/** @param {Visit} visit @param {Checked} checked */
function markOf(visit, { round, proof, failure, alarm, isByOtherKey }) {
  if (proof === null) {
    if (failure) return element("strong", { class: "bad" }, "✕ Failed");
    return round.returns
      ? "None"
      : element("a", { class: "button", href: `#/table/${round.table}` }, "Resume");
  }
  if (alarm?.newKey && !failure) return element("span", { class: "warn" }, "New key");
  const open = async () => {
    const caveats = [
      failure && `✕ This round failed a check in this browser. ${failure}`,
      round.state === "reversed" && (await reversalText(visit, proof)),
    ];
    await showProof(visit.house, proof, { caveat: caveats.filter(Boolean).join(" ") });
  };
  if (isByOtherKey && !failure && !alarm) return button("Other key", open, { class: "warn" });
  const hasFailed = failure || alarm;
  return button(hasFailed ? "✕ Failed" : "✓ Checked", open, { class: hasFailed ? "bad" : "good" });
}

/** @param {Visit} visit @param {Proof} proof */
async function reversalText({ player }, { record }) {
  const reason = (await findReversal(player.api, record))?.statement.reason;
  return `The house has since reversed this round, so its result is undone.${reason ? ` Its reason: ${reason}` : ""}`;
}
