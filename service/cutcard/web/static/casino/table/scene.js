/** What lies on the felt, worked out from the seat's checked state. Nothing unchecked is ever shown. */

import { sumAmounts } from "../../fair/amount.js";
import { cardName, rankOf, splitCards } from "../../fair/cards.js";
import { dealerQualifies, threeCardHand } from "../../fair/hands.js";
import { redDogMultiple, spreadOdds, spreadOf } from "../../fair/red-dog.js";
import { showdown } from "../../fair/three-card.js";
import { waitForSeed } from "../../play/trust-rules/rounds.js";
import { betName } from "../../ui/round.js";
import { money, when } from "../words.js";

/** @import { Amounts, DeckRecord, Rules } from "../../fair/types.js" */
/** @import { SeatState } from "../../play/types.js" */

/**
 * @typedef {{who: string, name: string, standing?: string, cards: (string | null | undefined)[]}} Row `null` is face down, and `undefined` an empty place
 * @typedef {object} Scene
 * @property {"betting" | "sealed" | "deciding" | "ended"} phase
 * @property {string[]} cards in dealing order
 * @property {Row[]} rows
 * @property {string} headline
 * @property {string} detail
 * @property {bigint} net
 * @property {string | null} currency
 * @property {Amounts} bets
 * @property {string | null} reserved what a signed round in play holds for its Play or Raise
 * @property {Amounts | null} returns
 */

const SHOWDOWNS = {
  unqualified: "The dealer does not qualify.",
  win: "Your hand is higher.",
  push: "The hands tie.",
  lose: "The dealer's hand is higher.",
};

/**
 * A round in play is shown whatever its currency, and a finished one only in the currency that is chosen.
 * @param {Rules} rules @param {SeatState | null} state @param {string} [chosen] @returns {Scene}
 */
export function sceneOf(rules, state, chosen) {
  const empty = {
    cards: [],
    rows: rowsOf(rules, []),
    headline: "",
    detail: "",
    net: 0n,
    currency: null,
    bets: {},
    reserved: null,
    returns: null,
  };
  const record = state?.showing ? state.recent.at(-1)?.record : undefined;
  if (state?.round) {
    const { cards, currency, bets, acceptance, bet } = state.round;
    const reserved = bet?.statement.reserved ?? null;
    if (cards.length > 0)
      return {
        ...empty,
        phase: "deciding",
        cards,
        rows: rowsOf(rules, cards),
        currency,
        bets,
        reserved,
        ...question(rules, cards),
      };
    const due = new Date(
      Date.parse(acceptance?.statement.time ?? "") + waitForSeed(reserved !== null),
    ).toJSON();
    const detail = `This browser cannot safely deal it. Your stake comes back by ${when(due)}.`;
    return { ...empty, phase: "sealed", currency, bets, headline: "A sealed bet is waiting", detail };
  }
  if (record && record.currency === chosen) return endedScene(rules, record);
  return { ...empty, phase: "betting", headline: "Place your bets" };
}

/** @param {Rules} rules @param {DeckRecord} record @returns {Scene} */
export function endedScene(rules, record) {
  const { currency, bets, returns } = record;
  const cards = splitCards(record.dealt);
  const net = sumAmounts(returns) - sumAmounts(bets);
  const amount = money(net < 0n ? -net : net, String(currency));
  const isPush = Object.entries(bets).every(([name, stake]) => returns[name] === stake);
  const even = isPush ? "Stakes returned" : "You break even";
  const headline = net === 0n ? even : `You ${net > 0n ? "win" : "lose"} ${amount}`;
  return {
    phase: "ended",
    cards,
    rows: rowsOf(rules, cards),
    headline,
    detail: reason(rules, record, cards),
    net,
    currency,
    bets,
    reserved: null,
    returns,
  };
}

/** @param {Scene} scene */
export function toneOf({ phase, net }) {
  if (phase !== "ended") return phase;
  return net > 0n ? "won" : net < 0n ? "lost" : "even";
}

/** The whole scene, for a screen reader. @param {Scene} scene */
export function narrate({ rows, headline, detail, returns, currency }) {
  const hands = rows.flatMap(({ who, name, standing, cards }) => {
    const faces = cards.flatMap((card) => (card ? cardName(card) : []));
    const verdict = standing ? `${name}, ${standing}.` : name && `${name}.`;
    return faces.length > 0 ? `${who}: ${faces.join(", ")}. ${verdict}` : [];
  });
  const paid = Object.entries(returns ?? {}).map(
    ([name, amount]) => `${betName(name)} returns ${money(amount, String(currency))}.`,
  );
  return [...hands.reverse(), `${headline}.`, detail, ...paid].join(" ");
}

/** @param {Rules} rules @param {string[]} cards @returns {Row[]} */
function rowsOf(rules, cards) {
  if (rules.game === "red-dog") {
    const [low, high] = cards.slice(0, 2).sort((left, right) => rankOf(left) - rankOf(right));
    return [{ who: "Board", name: "", cards: [low, cards[2], high] }];
  }
  const unseen = Array(3).fill(cards.length > 0 ? null : undefined);
  const [player, dealer] = [0, 3].map((from) =>
    cards.length > from ? threeCardHand(cards.slice(from, from + 3)) : null,
  );
  const standing = dealer ? (dealerQualifies(dealer) ? "qualifies" : "does not qualify") : "";
  return [
    { who: "Dealer", name: dealer?.name ?? "", standing, cards: dealer?.cards ?? unseen },
    { who: "You", name: player?.name ?? "", cards: player?.cards ?? unseen },
  ];
}

/** @param {Rules} rules @param {string[]} cards */
function question(rules, cards) {
  if (rules.game !== "red-dog") return { headline: "Play or fold?", detail: "" };
  const spread = spreadOf(cards);
  return { headline: `Spread ${spread} pays ${spreadOdds(rules, spread)} to 1`, detail: "Raise or call?" };
}

/** @param {Rules} rules @param {DeckRecord} record @param {string[]} cards */
function reason(rules, { ending, decision }, cards) {
  if (ending === "expired") return "The round was left unfinished, and expired.";
  if (ending === "voided")
    return cards.length > 0 ? "The house voided the round." : "The bet was never dealt, so it was voided.";
  if (rules.game === "red-dog") {
    const [spread, won] = [spreadOf(cards), redDogMultiple(rules, cards) > 1n];
    if (spread === 0) return "Neighbouring ranks: a push.";
    if (spread < 0)
      return won
        ? `Three of a kind pays ${rules.three_of_a_kind} to 1.`
        : "The third card misses the pair: a push.";
    return `Spread ${spread}: the third card is ${won ? "" : "not "}between.`;
  }
  if (decision !== "play") return decision === "fold" ? "You folded." : "Pair Plus pays on your hand alone.";
  const [player, dealer] = [threeCardHand(cards.slice(0, 3)), threeCardHand(cards.slice(3))];
  const result = showdown(rules, player, dealer);
  return result === "win" && player.strength === dealer.strength
    ? "The hands tie, and ties are yours."
    : SHOWDOWNS[result];
}
