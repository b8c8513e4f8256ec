/** Shows a proof, and hands the player the files that `cutcard-verify` needs. */

import { sumAmounts } from "../fair/amount.js";
import { evidenceFile, relayLine } from "../play/evidence-file.js";
import { jsonLines } from "../play/journal.js";
import { wholeEvidence } from "../play/ledger-evidence.js";
import { roundIdOf } from "../play/place.js";
import { playKey } from "../play/secrets.js";
import { download, element, facts } from "../ui/dom.js";
import { proofView } from "../ui/proof-view.js";
import { erasureWarning, putOffReminder } from "./keeping.js";
import { button, command, note, showDialog } from "./widgets.js";
import { money, tableName, when, withLocalTimes } from "./words.js";

/** @import { Proof, Signed } from "../fair/types.js" */
/** @import { Stop } from "../play/types.js" */
/** @import { Attributes } from "../ui/dom.js" */
/** @import { House, Player } from "./house.js" */

const GATHERING = "Gathering the evidence…";
const KEPT_WITHOUT_PLAY = ["cutcard.balances.v1", "cutcard.liabilities.v1", "cutcard.inclusion.v1"];
const WORDS = {
  fault: {
    title: "Play has stopped: a check failed",
    advice:
      "This browser will place no more bets here. Save the evidence; you can still ask for a withdrawal.",
    answer: null,
  },
  surprise: {
    title: "Play has paused",
    advice:
      "There may be an honest reason, which only you can judge. If you know of none, save the evidence and stop.",
    answer: "I understand, go on",
  },
  "untrusted-key": {
    title: "The house has a new key",
    advice: "Nothing that it signs can be checked until you accept it. You will be asked once.",
    answer: "I understand, go on",
  },
  clock: {
    title: "Is this date right?",
    advice:
      "Check this device's clock. If you do not go on, the bet is never dealt and its stake comes back.",
    answer: "The date is right, deal",
  },
  stalled: {
    title: "The house is not answering",
    advice: "The round is saved, and this page keeps trying.",
    answer: null,
  },
};

/**
 * Opens on the hand and five plain lines.
 * @param {House} house @param {Proof} proof @param {{caveat?: string, witnessed?: boolean}} [known] what the proof cannot tell
 */
export async function showProof(house, proof, known = {}) {
  const { failed } = await house.trust.examine(proof);
  const { table, number } = proof.commitment.statement;
  const wasPlayed = proof.record.ending !== "reshuffled";
  const playerKeys = await ownKeysFor(house, proof);
  const files = element(
    "div",
    { class: "row" },
    button("Download proof", () => save(house, `proof-${number}`, [proof])),
    keyButton(house),
  );
  const extra = [files, command(`cutcard-verify --key house.pem cutcard-proof-${number}.jsonl`)];
  showDialog(
    `${wasPlayed ? "Round" : "Deck"} ${number} at ${tableName(table)}`,
    await proofView(proof, failed, { ...known, playerKeys, extra }),
    wasPlayed && roundFacts(house, proof),
  );
}

/** The key of the phrase that is signed in. @param {House} house @param {Proof} proof */
async function ownKeysFor({ player }, proof) {
  return player?.secrets && "bet" in proof ? [(await playKey(player.secrets.play)).hex] : [];
}

/** @param {House} house @param {Proof} proof */
function roundFacts({ player }, { commitment, record }) {
  const [net, currency] = [sumAmounts(record.returns) - sumAmounts(record.bets), String(record.currency)];
  const dollars = (net !== 0n && player?.purse.inDollars(net, currency)) || "";
  return facts([
    ["Result", `${money(net, currency, { signed: true })} ${dollars}`.trim()],
    ["Round id", element("code", { class: "quotable" }, roundIdOf(commitment))],
    ["Ended", when(record.time)],
  ]);
}

/** @param {House} house @param {Player} player */
export async function journalButtons(house, player) {
  const saveJournal = async () => {
    const lines = await player.journal.lines();
    if (lines.every(isKeptWithoutPlay)) return explainEmptyJournal(house, player);
    await save(house, "journal", lines);
    putOffReminder();
  };
  return [
    await erasureWarning(),
    element(
      "div",
      { class: "row" },
      button("Download journal", saveJournal, { class: "primary" }),
      keyButton(house),
    ),
    command("cutcard-verify --key house.pem cutcard-journal.jsonl"),
  ];
}

/** @param {Proof | Signed} line */
function isKeptWithoutPlay(line) {
  return "statement" in line && KEPT_WITHOUT_PLAY.includes(line.statement.type);
}

/** @param {House} house @param {Player} player */
export function wholeEvidenceButton({ trust }, { api, journal }) {
  return askingButton("Download whole evidence", async () => {
    const text = await wholeEvidence({ api, trust, journal });
    if (text === null) return "The house did not give all of it, so nothing was saved. Try again.";
    download("cutcard-whole-evidence.jsonl", text);
    return "";
  });
}

/**
 * For a file that the house may be slow to sign: the button, and the place where it says so.
 * @param {string} label @param {() => Promise<string>} act gives what went wrong @param {Attributes} [attributes]
 */
function askingButton(label, act, attributes) {
  const outcome = element("span", { class: "warn", "aria-live": "polite" });
  const ask = async () => {
    if (outcome.textContent === GATHERING) return;
    outcome.textContent = GATHERING;
    outcome.textContent = await act();
  };
  return [button(label, ask, attributes), outcome];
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
    element("div", { class: "row" }, ...wholeEvidenceButton(house, player), keyButton(house)),
    command("cutcard-verify --key house.pem cutcard-whole-evidence.jsonl"),
  ).classList.add("narrow");
}

/** @param {House} house @param {Player} player @param {Stop} stop @param {() => void} [goOn] */
export function stopView(house, { api, journal }, stop, goOn = () => {}) {
  const { kind, code, message } = stop;
  const hasOwnWords = kind === "surprise" && Object.hasOwn(WORDS, code);
  const { title, advice, answer } = WORDS[hasOwnWords ? /** @type {keyof typeof WORDS} */ (code) : kind];
  const saveEvidence = async () => {
    download("cutcard-evidence.jsonl", await evidenceFile({ api, trust: house.trust, journal }, stop));
    return "";
  };
  return element(
    "section",
    { class: `panel stop stop-${kind}`, role: "alert", tabindex: -1, "data-code": code },
    element("h2", {}, title),
    element("p", {}, withLocalTimes(message)),
    note(advice),
    relayLine(stop) &&
      note(
        "You can publish the evidence. With it, anybody can hand in this round for you, by the command “cutcard relay”, and see whether the house refuses.",
      ),
    element(
      "div",
      { class: "row" },
      ...askingButton("Download evidence", saveEvidence, { class: "primary" }),
      keyButton(house),
      answer && button(answer, goOn),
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
