/** The play that loses least in the long run. The house edges that the lobby lists assume it. */

import { formatAmount, parseAmount } from "../../fair/amount.js";
import { threeCardHand } from "../../fair/hands.js";
import { spreadOdds, spreadOf } from "../../fair/red-dog.js";
import { least } from "./layout.js";

/** @import { Rules } from "../../fair/types.js" */
/** @import { Decision } from "../../play/types.js" */
/** @import { Scene } from "./scene.js" */

const WEAKEST_TO_PLAY = { push: ["Qc", "6d", "4h"], player: ["Qc", "6d", "3h"] };

/** @param {Rules} rules @param {Pick<Scene, "cards" | "bets" | "reserved">} scene @param {bigint} available @returns {Decision} */
export function bestPlay(rules, { cards, bets, reserved }, available) {
  if (rules.game !== "red-dog") {
    const weakest = threeCardHand(WEAKEST_TO_PLAY[rules.tie]);
    return { action: threeCardHand(cards.slice(0, 3)).strength >= weakest.strength ? "play" : "fold" };
  }
  const spread = spreadOf(cards);
  const [winning, unseen] = [4 * spread * rules.decks, 52 * rules.decks - 2];
  const raise = reserved ? parseAmount(reserved) : least(parseAmount(bets.ante ?? "0"), available);
  const isFavoured = winning * (spreadOdds(rules, spread) + 1) > unseen;
  return isFavoured && raise > 0n ? { action: "raise", amount: formatAmount(raise) } : { action: "call" };
}
