/** The signed hash of the deck in play, and the key that signed it. */

import { element, facts } from "../../ui/dom.js";
import { journalButtons } from "../evidence.js";
import { button, note, showDialog } from "../widgets.js";
import { when } from "../words.js";

/** @import { Commitment, Signed } from "../../fair/types.js" */
/** @import { Visit } from "../router.js" */

export class Seal {
  #visit;
  #shownHash = "";
  node = element("div", { class: "seal-place" });

  /** @param {Visit} visit */
  constructor(visit) {
    this.#visit = visit;
  }

  /** @param {Signed<Commitment>} commitment */
  show(commitment) {
    const { number, deck_hash: hash, key } = commitment.statement;
    if (hash === this.#shownHash) return;
    this.#shownHash = hash;
    const part = (/** @type {string} */ label, /** @type {string} */ value, /** @type {string} */ id) =>
      element(
        "span",
        {},
        element("small", {}, label),
        element("code", { id, title: value }, `${value.slice(0, 12)}…`),
      );
    const seal = button(part(`Deck ${number}, signed`, hash, "deck-hash"), () => this.#explain(commitment), {
      class: "seal",
    });
    seal.append(part("House key", key, "fingerprint"));
    this.node.replaceChildren(seal);
  }

  /** @param {Signed<Commitment>} commitment */
  async #explain({ statement, signature }) {
    const { house, player } = this.#visit;
    const code = (/** @type {string} */ text) => element("code", {}, text);
    showDialog(
      `Deck ${statement.number} is fixed`,
      note(
        "The house signed this hash before your bet, and your browser has checked and saved it. Compare the key's fingerprint with one that the operator publishes elsewhere.",
      ),
      facts([
        ["Deck hash", code(statement.deck_hash)],
        ["Key fingerprint", code(statement.key)],
        ["House", code(statement.house)],
        ["Signed", when(statement.time)],
        ["Signature", element("details", {}, element("summary", {}, "Show"), code(signature))],
      ]),
      note(
        "This page comes from the house too. To depend on it for nothing, check your journal with an offline verifier.",
      ),
      ...(await journalButtons(house, player)),
    );
  }
}
