/** The felt: its print, the cards and how they arrive, and the dealer's word. */

import { cardElement } from "../../ui/card.js";
import { element } from "../../ui/dom.js";
import { tableName } from "../words.js";
import { paytables, rowAtStake, rowsHit } from "./paytables.js";
import { sceneOf, toneOf } from "./scene.js";

/** @import { Table } from "../../play/types.js" */
/** @import { Scene } from "./scene.js" */

const STAGGER_MS = 85;
const DEALT = [
  { translate: "35cqw -55cqh", rotate: "50deg", opacity: 0 },
  { opacity: 1, offset: 0.25 },
  { translate: "0 0", rotate: "0deg" },
];
const TURNED = [{ scale: "0 1.08" }, { scale: "1 1" }];

export class Felt {
  #rules;
  #rows;
  #headline = element("strong");
  #detail = element("span");
  #worth = element("small");
  #word = element("p", { class: "word" }, this.#headline, this.#worth, this.#detail);

  /** @param {Table} table @param {HTMLElement} spots */
  constructor({ id, rules }, spots) {
    this.#rules = rules;
    this.#rows = sceneOf(rules, null).rows.map(({ who }) => {
      const places = [0, 1, 2].map(() => element("span", { class: "place" }));
      const name = element("span", { class: "hand-name" });
      const caption = element("figcaption", {}, element("span", { class: "who" }, who), name);
      return {
        places,
        name,
        node: element(
          "figure",
          { class: `row-${who.toLowerCase()}`, "aria-label": who },
          element("div", { class: "places" }, ...places),
          caption,
        ),
      };
    });
    const motto =
      rules.game === "red-dog"
        ? "Aces are high, and neighbours push"
        : "Dealer plays with queen high or better";
    const [first = null, second = null] = this.#rows.map(({ node }) => node);
    const cloth = element(
      "div",
      { class: "cloth" },
      element("div", { class: "print" }, element("h1", {}, tableName(id)), element("p", {}, motto)),
      element("div", { class: "paytables" }, ...paytables(rules)),
      first,
      this.#word,
      second,
      spots,
    );
    this.node = element(
      "div",
      { class: `felt felt-${rules.game}`, "data-table": id },
      element("div", { class: "rail" }, cloth),
    );
  }

  /** Resolves once the cards have landed. @param {Scene} scene @param {boolean} isAnimated */
  async layCards({ rows }, isAnimated) {
    const moves = isAnimated && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    /** @type {Animation[]} */
    const flights = [];
    // The player's row is the lower one, and is dealt first.
    for (const [index, { places, name }] of [...this.#rows.entries()].reverse()) {
      for (const at of this.#rules.game === "red-dog" ? [0, 2, 1] : [0, 1, 2]) {
        const [place, card] = [places[at], rows[index]?.cards[at]];
        if (!place || (place.dataset.holds ?? "undefined") === String(card)) continue;
        const frames = place.dataset.holds === "null" ? TURNED : DEALT;
        const made = card === undefined ? null : cardInTwoSizes(card);
        place.dataset.holds = String(card);
        place.replaceChildren(made ?? "");
        name.textContent = "";
        const timing = { duration: 280, delay: flights.length * STAGGER_MS, easing: "ease-out" };
        if (made && moves) flights.push(made.animate(frames, { ...timing, fill: "backwards" }));
      }
    }
    if (flights.length > 0) this.say("", "");
    await Promise.allSettled(flights.map(({ finished }) => finished));
  }

  /** @param {Scene} scene */
  announce(scene) {
    const { rows, headline, detail, cards, returns, phase } = scene;
    for (const [index, { name, standing }] of rows.entries()) {
      const verdict = standing ? element("span", { class: "standing" }, ` ${standing}`) : "";
      this.#rows[index]?.name.replaceChildren(name, verdict);
    }
    this.say(headline, detail, toneOf(scene));
    const hit = rowsHit(this.#rules, cards, returns);
    const atStake = phase === "deciding" && rowAtStake(this.#rules, cards);
    for (const row of this.node.querySelectorAll("tr")) {
      row.classList.toggle("hit", hit.includes(row.dataset.row ?? ""));
      row.classList.toggle("at-stake", row.dataset.row === atStake);
    }
  }

  /** @param {string} dollars what the result is worth */
  showWorth(dollars) {
    this.#worth.textContent = dollars;
  }

  /** @param {string} headline @param {string} detail */
  say(headline, detail, tone = "") {
    this.#headline.textContent = headline;
    this.#detail.textContent = detail;
    this.#worth.textContent = "";
    this.#word.dataset.tone = tone;
  }
}

/** It has its compact face as well, which the style sheet shows where the card is small. @param {string | null} card */
function cardInTwoSizes(card) {
  const made = cardElement(card);
  if (card === null) return made;
  const [full, compact] = [made.lastElementChild, cardElement(card, { compact: true }).lastElementChild];
  full?.classList.add("full-face");
  compact?.classList.add("compact-face");
  made.append(compact ?? "");
  return made;
}
