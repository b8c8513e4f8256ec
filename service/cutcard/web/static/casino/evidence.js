/** Shows a proof, and hands the player the files that `cutcard-verify` needs. */

import { sumAmounts } from "../fair/amount.js";
import { splitCards } from "../fair/cards.js";
import { checkProof, statementsOf } from "../fair/proof.js";
import { jsonLines } from "../play/journal.js";
import { deckView } from "../ui/deck.js";
import { download, element, facts, table as grid } from "../ui/dom.js";
import { betName, handsView, outcomeText } from "../ui/round.js";
import { proofSteps } from "../ui/steps.js";
import { button, command, note, showDialog, warning } from "./widgets.js";
import { money, tableName, when } from "./words.js";

/** @import { Proof } from "../fair/types.js" */
/** @import { Stop } from "../play/types.js" */
/** @import { House, Player } from "./house.js" */

/** @param {House} house @param {Proof} proof */
export async function faultIn({ trust }, proof) {
  return checkProof(proof, await trust.keysFor(proof.commitment, statementsOf(proof)));
}

/** Opens on the round as it was played, and then the decks. @param {House} house @param {Proof} proof @param {string} [caveat] */
export async function showProof(house, proof, caveat) {
  const fault = await faultIn(house, proof);
  const { table, number } = proof.commitment.statement;
  const wasPlayed = proof.record.ending !== "reshuffled";
  showDialog(
    `${wasPlayed ? "Round" : "Deck"} ${number} at ${tableName(table)}`,
    element(
      "p",
      { class: fault ? "bad" : "good" },
      fault ? `✕ A check failed: ${fault.message}.` : "✓ Every check passed in this browser.",
    ),
    warning(caveat),
    // The rules cannot be trusted to read a round that failed a check. The steps show it up to the fault.
    wasPlayed && !fault && roundView(house, proof),
    wasPlayed &&
      facts([
        ["Round id", roundId(proof)],
        ["Ended", when(proof.record.time)],
      ]),
    element("h3", {}, "The deck"),
    await deckView(proof.record),
    element(
      "details",
      fault ? { open: "" } : {},
      element("summary", {}, "Each check, step by step"),
      await proofSteps(proof, fault),
    ),
    element(
      "div",
      { class: "row" },
      button("Download proof", () => save(house, `proof-${number}`, [proof])),
      keyButton(house),
    ),
    command(`cutcard-verify --key house.pem cutcard-proof-${number}.jsonl`),
  );
}

/** @param {House} house @param {Proof} proof */
function roundView({ player }, { rules, record }) {
  const { bets, returns } = record;
  const [cards, currency] = [splitCards(record.dealt), String(record.currency)];
  const rows = Object.keys({ ...bets, ...returns }).map((name) => [
    betName(name),
    ...[bets[name], returns[name]].map((amount) => (amount ? money(amount) : "–")),
  ]);
  const net = sumAmounts(returns) - sumAmounts(bets);
  const result = `${money(net, currency, { signed: true })} ${(net !== 0n && player?.purse.inDollars(net, currency)) || ""}`;
  return element(
    "div",
    { class: "round" },
    element("p", { class: "result" }, "Result: ", element("strong", {}, result.trim())),
    cards.length > 0 && handsView(rules, cards),
    element(
      "div",
      {},
      element("p", {}, outcomeText(rules, record, cards)),
      grid("Bets and payout", [`Bet, ${currency}`, "Staked", "Paid back"], rows),
    ),
  );
}

/** The house names a round after its deck. @param {Proof} proof */
function roundId({ commitment }) {
  return element("code", { class: "quotable" }, `rnd_${commitment.statement.deck_hash.slice(0, 24)}`);
}

/** @param {House} house @param {Player} player */
export function journalButtons(house, player) {
  const saveJournal = async () => {
    const lines = await player.journal.lines();
    if (lines.length > 0) await save(house, "journal", lines);
    else explainEmptyJournal(house, player);
  };
  return [
    element(
      "div",
      { class: "row" },
      button("Download journal", saveJournal, { class: "primary" }),
      keyButton(house),
    ),
    command("cutcard-verify --key house.pem cutcard-journal.jsonl"),
  ];
}

/** @param {Player} player */
export function exportButton({ api }) {
  return button("Download the house's export", async () =>
    download("cutcard-export.jsonl", await api.text("proofs")),
  );
}

/** @param {House} house @param {Player} player */
function explainEmptyJournal(house, player) {
  showDialog(
    "No journal in this browser",
    element(
      "p",
      {},
      "A journal stays in the browser where you played, and nothing has been played in this one since its data was last cleared. Download it there, or check the house's own account of all your rounds.",
    ),
    element("div", { class: "row" }, exportButton(player), keyButton(house)),
    command("cutcard-verify --key house.pem cutcard-export.jsonl"),
  ).classList.add("narrow");
}

/** @param {House} house @param {Player} player @param {Stop} stop @param {() => void} goOn */
export function stopView(house, { journal }, stop, goOn) {
  const { kind, code, message, seen } = stop;
  const saveEvidence = async () => save(house, "evidence", [...(await journal.lines()), ...stop.lines]);
  const account = { type: "cutcard.browser-account.v1", kind, code, message, seen, received: stop.lines };
  return element(
    "section",
    { class: `panel stop stop-${kind}`, role: "alert", tabindex: -1, "data-code": code },
    element("h2", {}, kind === "fault" ? "Play has stopped: a check failed" : "Play has paused"),
    element("p", {}, message),
    note(
      kind === "fault"
        ? "This browser will place no more bets here. Save the evidence; you can still ask for a withdrawal."
        : "There may be an honest reason, which only you can judge. If you know of none, save the evidence and stop.",
    ),
    element(
      "div",
      { class: "row" },
      button("Download evidence", saveEvidence, { class: "primary" }),
      button("Download what this browser saw", () =>
        download("cutcard-seen.json", JSON.stringify(account, null, 2)),
      ),
      keyButton(house),
      kind === "surprise" && button("I understand, go on", goOn),
    ),
  );
}

/** @param {House} house */
export function keyButton({ trust }) {
  return button("Download key", async () => download("house.pem", await trust.everyKey()));
}

/** Rotations go first, so that the file stands alone under the pinned key. @param {House} house @param {string} name @param {unknown[]} lines */
async function save({ trust }, name, lines) {
  download(`cutcard-${name}.jsonl`, jsonLines([...(await trust.pin()).rotations, ...lines]));
}
