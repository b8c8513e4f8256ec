/** A revealed deck before and after the cut, with the dealt cards marked in both. */

import { splitCards } from "../fair/cards.js";
import { cutDeck } from "../fair/cut.js";
import { cardElement } from "./card.js";
import { element } from "./dom.js";

/** @import { DeckRecord } from "../fair/types.js" */

const MAX_CARDS = 8 * 52;

/** @param {DeckRecord} record */
export async function deckView(record) {
  if (splitCards(record.deck).length > MAX_CARDS)
    return element("p", {}, "The deck has too many cards to show.");
  const cut = await cutDeck(record);
  const dealtCount = splitCards(record.dealt).length;
  const after = cut.map((card, index) => ({ ...card, turn: index < dealtCount ? index + 1 : null }));
  const before = [...after].sort((left, right) => left.position - right.position);
  return element(
    "div",
    { class: "decks" },
    spread("As committed, before the bet", before),
    record.client_seed !== null && spread("After the cut, in dealing order", after),
  );
}

/** @param {string} title @param {{card: string, turn: number | null}[]} cards */
function spread(title, cards) {
  const items = cards.map(({ card, turn }) =>
    element(
      "li",
      turn === null ? {} : { class: "dealt" },
      cardElement(card, { compact: true }),
      turn !== null &&
        element("span", { class: "turn" }, element("span", { class: "unseen" }, "dealt as card "), `${turn}`),
    ),
  );
  return element("figure", {}, element("figcaption", {}, title), element("ol", { class: "deck" }, ...items));
}
