/** Shows a proof, and hands the player the files that `cutcard-verify` needs. */

import { checkProof, statementsOf } from "../fair/proof.js";
import { jsonLines } from "../play/journal.js";
import { deckView } from "../ui/deck.js";
import { download, element } from "../ui/dom.js";
import { proofSteps } from "../ui/steps.js";
import { button, note, showDialog } from "./widgets.js";
import { tableName } from "./words.js";

/** @import { Proof } from "../fair/types.js" */
/** @import { Stop } from "../play/types.js" */
/** @import { House, Player } from "./house.js" */

/** @param {House} house @param {Proof} proof */
export async function faultIn({ trust }, proof) {
  return checkProof(proof, await trust.keysFor(proof.commitment, statementsOf(proof)));
}

/** @param {House} house @param {Proof} proof */
export async function showProof(house, proof) {
  const fault = await faultIn(house, proof);
  const { table, number } = proof.commitment.statement;
  showDialog(
    `Deck ${number} at ${tableName(table)}`,
    element(
      "p",
      { class: fault ? "bad" : "good" },
      fault ? `✕ A check failed: ${fault.message}.` : "✓ Every check passed in this browser.",
    ),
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
  );
}

/** @param {House} house @param {Player} player */
export function journalButtons(house, { journal }) {
  const saveJournal = async () => save(house, "journal", await journal.lines());
  return [
    element(
      "div",
      { class: "row" },
      button("Download journal", saveJournal, { class: "primary" }),
      keyButton(house),
    ),
    element("pre", {}, "cutcard-verify --key house.pem cutcard-journal.jsonl"),
  ];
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
function keyButton({ trust }) {
  return button("Download key", async () => download("house.pem", await trust.everyKey()));
}

/** Rotations go first, so that the file stands alone under the pinned key. @param {House} house @param {string} name @param {unknown[]} lines */
async function save({ trust }, name, lines) {
  download(`cutcard-${name}.jsonl`, jsonLines([...(await trust.pin()).rotations, ...lines]));
}
