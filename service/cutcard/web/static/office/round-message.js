/** A round as plain text, to send to its player. It says no more than the proof shows. */

import { capitalised, causeName, money, tableName } from "../casino/words.js";
import { cardName, splitCards } from "../fair/cards.js";
import { threeCardHand } from "../fair/hands.js";
import { betName, outcomeText } from "../ui/round.js";
import { basisOf, storyOf } from "../ui/story.js";
import { utcTime } from "./parts.js";
import { changesOf } from "./player-lists.js";

/** @import { Proof } from "../fair/types.js" */
/** @import { LedgerEntry, Round } from "../play/types.js" */
/** @import { Checked } from "./round.js" */

/** @param {Round} round */
export function isUnfinished({ state }) {
  return state === "sealed" || state === "open";
}

/** @param {string} name a member of a round's `cards` */
export function handName(name) {
  return capitalised(name.replaceAll("_", " "));
}

/** What a proof cannot tell, or why there is none. @param {Round} round @param {boolean} hasProof */
export function standingOf(round, hasProof) {
  if (round.state === "reversed") return "The house has since reversed this round, so its result is undone.";
  if (isUnfinished(round)) return "This round is not finished. Its proof comes when it ends.";
  return hasProof ? "" : "This round ended without a proof.";
}

/** @param {Round} round @param {Checked | null} checked @param {LedgerEntry[]} entries */
export async function roundMessage(round, checked, entries) {
  const bets = Object.entries(round.bets).map(
    ([name, sum]) => `${betName(name)} ${money(sum, round.currency)}`,
  );
  const paragraphs = [
    [
      `Round ${round.id}`,
      `${tableName(round.table)}, ${utcTime(round.time)}`,
      `Your bets: ${bets.join(", ")}.`,
    ],
    ...(checked ? await proofParagraphs(checked) : []),
    [standingOf(round, checked !== null)],
    entries.length > 0 ? ["In your ledger:", ...entries.map(entryLine)] : [],
    checked ? [`You can check the proof yourself at ${new URL("verify", location.href)}`] : [],
  ];
  return paragraphs
    .map((lines) => lines.join("\n"))
    .filter(Boolean)
    .join("\n\n");
}

/** @param {Checked} checked */
async function proofParagraphs({ proof, fault }) {
  if (fault) return [[`This round's proof failed a check: ${fault.message}.`]];
  const story = await storyOf(proof, null, false);
  return [
    handLines(proof),
    story.map(({ title, text }) => `- ${title} ${text}`.trim()),
    [basisOf(proof, false, false) ?? ""],
  ];
}

/** @param {Proof} proof */
function handLines({ rules, record }) {
  const cards = splitCards(record.dealt);
  const isRedDog = rules.game === "red-dog";
  const hands = isRedDog
    ? { "First two cards": cards.slice(0, 2), "Third card": cards.slice(2) }
    : { "Your cards": cards.slice(0, 3), "The dealer's cards": cards.slice(3) };
  const lines = Object.entries(hands)
    .filter(([, hand]) => hand.length > 0)
    .map(([whose, hand]) => {
      if (isRedDog) return `${whose}: ${hand.map(cardName).join(", ")}.`;
      const { name, cards: sorted } = threeCardHand(hand);
      return `${whose}: ${sorted.map(cardName).join(", ")} (${name}).`;
    });
  return [...lines, outcomeText(rules, record, cards)];
}

/** @param {LedgerEntry} entry */
function entryLine(entry) {
  const cause = causeName(entry.cause) + (entry.reason ? ` (${entry.reason})` : "");
  const after = money(entry.balance.available, entry.currency);
  return `- ${cause}: ${changesOf(entry).join(", ")}, leaving ${after} available.`;
}
