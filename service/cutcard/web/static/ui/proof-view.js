/** A proof as a player first meets it: the hand and five plain lines, with every detail folded away below. */

import { splitCards } from "../fair/cards.js";
import { strangersBet } from "../fair/consent.js";
import { cutDeck } from "../fair/cut.js";
import { cardsBeforeDecision, dueCards } from "../fair/settle.js";
import { element } from "./dom.js";
import { handsView, handView, outcomeText } from "./round.js";
import { proofSteps } from "./steps.js";
import { basisOf, otherCardsShown, storyOf } from "./story.js";

/** @import { Fault, Proof } from "../fair/types.js" */
/** @import { Child } from "./dom.js" */
/** @import { Line } from "./story.js" */

/**
 * @typedef {object} Options
 * @property {string[]} [playerKeys] the player's own play keys
 * @property {boolean} [witnessed] this browser played the round, and saw what the proof says
 * @property {string} [caveat] what the proof cannot tell, such as that the round was reversed
 * @property {Child[]} [extra] goes first in the fold
 */

const MARKS = {
  good: ["✓", "Checked: "],
  plain: ["–", ""],
  warn: ["!", "Note: "],
  bad: ["✕", "Failed: "],
  skipped: ["?", "Not shown by this proof: "],
};
/** These fail only after the cards have passed. */
const CODES_AFTER_DEAL = ["consent", "illegal", "payout", "player-key"];
const MOST_CARDS = 6;

/** @param {Proof} proof @param {Fault | null} found what `checkProof` or `judge` found @param {Options} [options] */
export async function proofView(proof, found, options = {}) {
  const { playerKeys = [], witnessed = false, caveat, extra = [] } = options;
  const fault = found ?? strangersBet(proof, playerKeys);
  const lines = await storyOf(proof, fault, witnessed);
  const basis = fault === null && basisOf(proof, playerKeys.length > 0, witnessed);
  const steps = await proofSteps(proof, fault);
  return element(
    "div",
    { class: "proof-view" },
    fault && element("p", { class: "reason" }, blameText(fault)),
    caveat ? element("p", { class: "reason" }, caveat) : null,
    await cardsView(proof, fault),
    element("ol", { class: "story" }, ...lines.map(lineView)),
    basis && element("p", { class: "basis muted" }, basis),
    element("details", {}, element("summary", {}, "Show the decks and each check"), ...extra, steps),
  );
}

/** @param {Fault} fault */
function blameText({ code, blame }) {
  if (blame === "house") return "This round failed a check, and the house's own signatures show it.";
  if (code === "player-key") return "This round was signed with a play key that is not yours.";
  return code === "untrusted-key"
    ? "This proof is signed with a key that you have not trusted, so it shows nothing about the round."
    : "This proof is not as the house signed it, so it shows nothing about the round.";
}

/** @param {Line} line */
function lineView({ tone, title, text }) {
  const [mark = "", spoken = ""] = MARKS[tone];
  return element(
    "li",
    { "data-tone": tone },
    element("span", { class: "story-mark", "aria-hidden": "true" }, mark),
    element("p", {}, element("span", { class: "unseen" }, spoken), element("strong", {}, title), ` ${text}`),
  );
}

/** Only cards that the deck bears out are read as hands. @param {Proof} proof @param {Fault | null} fault */
async function cardsView(proof, fault) {
  const { rules, record } = proof;
  const cards = splitCards(record.dealt);
  if (fault?.code === "dealt") {
    const order = (await cutDeck(record)).map(({ card }) => card);
    return comparedView(cards, dueCards(rules, record, order));
  }
  if (cards.length === 0 || (fault && !CODES_AFTER_DEAL.includes(fault.code))) return null;
  const shown = otherCardsShown(proof);
  if (shown) return comparedView(shown, cardsBeforeDecision(rules, record));
  const hands = handsView(rules, cards);
  if (fault === null) hands.append(element("p", {}, outcomeText(rules, record, cards)));
  return hands;
}

/** @param {string[]} shown @param {string[]} due */
function comparedView(shown, due) {
  const row = (/** @type {string} */ title, /** @type {string[]} */ cards) =>
    handView(cards.length > 0 ? title : `${title} no card`, cards.slice(0, MOST_CARDS));
  return element("div", { class: "hands" }, row("The house showed", shown), row("The deck gives", due));
}
