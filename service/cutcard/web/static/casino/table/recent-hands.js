/** The last few decks of this seat, each checked, and each a way into its round. */

import { cardElement } from "../../ui/card.js";
import { element } from "../../ui/dom.js";
import { showProof } from "../evidence.js";
import { button } from "../widgets.js";
import { money } from "../words.js";
import { endedScene, toneOf } from "./scene.js";

/** @import { Proof, Rules } from "../../fair/types.js" */
/** @import { SeatState } from "../../play/types.js" */
/** @import { House } from "../house.js" */

export class RecentHands {
  #house;
  #rules;
  #list = element("ol", { class: "marks" });
  /** @type {string | undefined} */
  #newestShown;
  /** Beside the felt where there is room, and otherwise behind `opener`. */
  node = element(
    "section",
    { id: "recent", class: "recent", popover: "", "aria-label": "Recent hands" },
    element("h2", {}, "Recent hands"),
    this.#list,
    element("p", { class: "muted" }, "Each hand appears here once your browser has checked it."),
  );
  opener = element("button", { type: "button", class: "opener", popovertarget: "recent" }, "Hands");

  /** @param {House} house @param {Rules} rules */
  constructor(house, rules) {
    this.#house = house;
    this.#rules = rules;
  }

  /** @param {SeatState} state */
  show({ recent, unwitnessed = [] }) {
    const newest = recent.at(-1)?.commitment.statement.deck_hash;
    if (newest === this.#newestShown) return;
    this.#newestShown = newest;
    const marks = recent.map((proof) =>
      this.#mark(proof, !unwitnessed.includes(proof.commitment.statement.deck_hash)),
    );
    this.#list.replaceChildren(...marks.map((mark) => element("li", {}, mark)).reverse());
  }

  /** @param {Proof} proof @param {boolean} witnessed */
  #mark(proof, witnessed) {
    const scene = proof.record.ending === "reshuffled" ? null : endedScene(this.#rules, proof.record);
    const cards = scene?.rows.at(-1)?.cards.filter((card) => typeof card === "string") ?? [];
    const made = button(
      element("span", {}, ...cards.map((card) => cardElement(card, { compact: true }))),
      () => showProof(this.#house, proof, { witnessed }),
      {
        class: "mark",
        "data-tone": scene ? toneOf(scene) : "",
        title: scene?.headline ?? "Shuffled away",
      },
    );
    const result = scene ? money(scene.net, String(scene.currency), { signed: true }) : "Shuffled";
    const checked = {
      class: "good",
      role: "img",
      "aria-label": `deck ${proof.commitment.statement.number} checked`,
    };
    made.append(element("b", {}, result), element("span", checked, "✓"));
    return made;
  }
}
