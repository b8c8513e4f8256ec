/** A table's rules in words, written from the very document that the house signs. */

import { BRAND } from "../ui/brand.js";
import { element, table as grid } from "../ui/dom.js";
import { betName } from "../ui/round.js";
import { paytables } from "./table/paytables.js";
import { showDialog } from "./widgets.js";
import { money, percent, tableName } from "./words.js";

/** @import { RedDogRules, ThreeCardRules } from "../fair/types.js" */
/** @import { Table } from "../play/types.js" */
/** @import { House } from "./house.js" */

const BONUS_PAID = {
  always: "whatever the dealer holds, even if you fold",
  play: "whenever you play, whatever the dealer holds",
  win: "when the dealer qualifies and you win",
};
export const FAIRNESS = [
  "The house signs the hash of a shuffled deck before you bet.",
  "Your browser cuts that deck with a secret seed, which it shows only once the house has signed for your bet.",
  "Afterwards the whole deck is revealed, and your browser checks every card and every coin.",
];
const CONTROLS = [
  "Pick a chip and click a spot. Shift-click, Backspace or the ✕ chip takes the top chip off.",
  "Press and hold a spot, or press Delete on it, to clear it. A click at the maximum clears it too.",
  "Or type an amount for the spot that you touched last. ½ and ×2 change every bet, and Max that one.",
  "Tap a greyed button to see why it is grey.",
  "Keys: D deal, P play, F fold, R raise, C call, U undo, N new game.",
];

/** @param {House} house @param {Table} [table] none in the lobby */
export function showRules(house, table) {
  const general = [...list("Why it is fair", FAIRNESS), ...list("Controls", CONTROLS)];
  if (!table) return showDialog(`How ${BRAND} works`, ...general);
  const currency = house.player?.purse.currency ?? "USDT";
  const { rules } = table;
  return showDialog(
    `Rules of ${tableName(table.id)}`,
    ...list("The game", rules.game === "red-dog" ? redDogRules(rules) : threeCardRules(rules, currency)),
    element("div", { class: "rule-paytables" }, ...paytables(rules)),
    limitsView(table, currency),
    element(
      "p",
      { class: "muted" },
      "Odds are to one. The Ante's edge is per Ante, under best play. A round left for 90 days expires, and its Ante goes to charity.",
    ),
    ...general,
  );
}

/** @param {Table} table @param {string} currency */
export function limitsView({ limits, house_edge: edges }, currency) {
  const rows = Object.entries(edges).map(([name, edge]) => {
    const limit = limits[currency]?.[name];
    return [
      betName(name),
      limit ? `${money(limit.min)} – ${money(limit.max)}` : "not offered",
      percent(edge),
    ];
  });
  return grid("Limits and house edges", ["Bet", `Limits, ${currency}`, "House edge"], rows);
}

/** @param {string} title @param {(string | false | null)[]} items */
function list(title, items) {
  return [
    element("h3", {}, title),
    element("ul", {}, ...items.map((item) => item && element("li", {}, item))),
  ];
}

/** @param {ThreeCardRules} rules @param {string} currency */
function threeCardRules(rules, currency) {
  const cap = rules.six_card_max_win?.[currency];
  return [
    "Bet an Ante and see your three cards. Then Play, with a second bet equal to the Ante, or Fold and lose the Ante.",
    "Hands, best first: straight flush, three of a kind, straight, flush, pair, high card. A-2-3 is the lowest straight.",
    "The dealer qualifies with queen high or better. If not, the Ante wins 1 to 1 and the Play bet comes back.",
    `If so, the higher hand wins both bets at 1 to 1. A tie ${rules.tie === "push" ? "returns both" : "goes to you"}.`,
    rules.ante_bonus && `The Ante bonus is paid on top, ${BONUS_PAID[rules.ante_bonus_when]}.`,
    rules.pair_plus &&
      `Pair Plus pays on your hand alone, and ${rules.ante_required ? "needs an" : "needs no"} Ante.`,
    rules.six_card &&
      "The 6 Card Bonus pays on the best five of all six cards. It needs an Ante or a Pair Plus beside it.",
    cap !== undefined &&
      `It wins at most ${money(cap, currency)}. A bet large enough to meet that cap faces a higher edge than the one listed.`,
    `Best play: play Q-6-${rules.tie === "push" ? 4 : 3} or better, and fold the rest.`,
    `A fold ${rules.fold_loses_side_bets ? "loses your side bets too" : "leaves your side bets standing"}.`,
  ];
}

/** @param {RedDogRules} rules */
function redDogRules(rules) {
  return [
    `Bet an Ante, and two cards are dealt from ${rules.decks === 1 ? "one deck" : `${rules.decks} decks`}. The ace is high.`,
    "Neighbouring ranks are a push.",
    `A pair draws a third card at once: three of a kind pays ${rules.three_of_a_kind} to 1, and anything else is a push.`,
    "Otherwise the spread is the number of ranks between the two. Raise by up to your Ante, or Call.",
    "A third card strictly between them wins both bets at the spread's odds. Any other card loses both.",
  ];
}
