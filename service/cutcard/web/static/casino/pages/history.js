/** The player's rounds, each checked again here, and the files for an offline verifier. */

import { sumAmounts } from "../../fair/amount.js";
import { splitCards } from "../../fair/cards.js";
import { digest } from "../../fair/encoding.js";
import { readProof } from "../../fair/shapes.js";
import { cardElement } from "../../ui/card.js";
import { element, table } from "../../ui/dom.js";
import { exportButton, faultIn, journalButtons, showProof, stopView } from "../evidence.js";
import { button, choice, field, note, panel, twoLines, valued } from "../widgets.js";
import { counted, DAY_MS, money, tableName, when } from "../words.js";
import { follow } from "./following.js";
import { PAGE, readNewest } from "./listing.js";
import { netOf, resultsChart } from "./results-chart.js";

/** @import { Proof } from "../../fair/types.js" */
/** @import { Round } from "../../play/types.js" */
/** @import { House } from "../house.js" */
/** @import { Visit } from "../router.js" */

const ROUNDS_AT_ONCE = 200;
const STATES = new Map([
  ["voided", "Voided"],
  ["expired", "Expired"],
  ["reversed", "Reversed"],
]);

/** @param {Visit} visit */
export async function historyPage(visit) {
  const { house, player } = visit;
  const [rounds, fault] = await Promise.all([roundsPanels(visit), player.journal.fault()]);
  return [
    ...(fault ? [stopView(house, player, fault, () => {})] : []),
    ...rounds,
    panel(
      "Check it yourself",
      note(
        "The journal is what this browser saved as you played. The export is the house's own account, of every device. Verify the two together, and the house is held to both.",
      ),
      ...journalButtons(house, player),
      element(
        "div",
        { class: "row" },
        exportButton(player),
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
    return { rounds, rows: wanted.rows, searched: items.length, hasMore, currency: player.purse.currency };
  };
  const shown = await follow(visit, read, async ({ rounds, rows, searched, hasMore, currency }) => {
    const cells = await Promise.all(rounds.slice(0, rows).map((round) => cellsOf(visit, round)));
    const reach = `${rounds.length} of your ${hasMore ? "latest " : ""}${counted(searched, "round")}.`;
    return [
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

/** The figures come from the proof where there is one, since that is what the mark vouches for. @param {Visit} visit @param {Round} round */
async function cellsOf(visit, round) {
  const proof = round.proof ? readProof(round.proof) : null;
  const figures = proof?.record ?? round;
  const currency = String(figures.currency);
  const cards = proof ? splitCards(proof.record.dealt) : Object.values(round.cards).flat();
  const resume = round.returns
    ? "None"
    : element("a", { class: "button", href: `#/table/${round.table}` }, "Resume");
  return [
    twoLines(tableName(round.table), when(round.time)),
    element("span", { class: "dealt-cards" }, ...cards.map((card) => cardElement(card, { compact: true }))),
    money(sumAmounts(figures.bets), currency),
    round.state === "settled"
      ? valued(visit.player.purse, netOf(figures), currency, { signed: true })
      : (STATES.get(round.state) ?? "In play"),
    proof ? await proofButton(visit, round, proof) : resume,
  ];
}

/** @param {Visit} visit @param {Round} round @param {Proof} proof */
async function proofButton(visit, round, proof) {
  const fault = await faultIn(visit.house, proof);
  const open = async () =>
    showProof(visit.house, proof, round.state === "reversed" ? await reversalText(visit, proof) : "");
  return button(fault ? "✕ Failed" : "✓ Checked", open, { class: fault ? "bad" : "good" });
}

/** The reason is in the signed reversal, which only the export has. @param {Visit} visit @param {Proof} proof */
async function reversalText({ player }, { record }) {
  const to = new Date(Date.parse(record.time) + 1).toISOString();
  /** @type {any[]} */
  const lines = await player.api.lines(`proofs?${new URLSearchParams({ from: record.time, to })}`);
  const name = await digest(record);
  const reason = lines.find(({ statement }) => statement?.record === name)?.statement.reason;
  return `The house has since reversed this round, so its result is undone.${reason ? ` Its reason: ${reason}` : ""}`;
}
