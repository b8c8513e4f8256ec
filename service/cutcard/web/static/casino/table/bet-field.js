/** The field in which a bet is typed. It shows the bet on the spot that was touched last. */

import { formatAmount } from "../../fair/amount.js";
import { element } from "../../ui/dom.js";
import { betName } from "../../ui/round.js";
import { readTypedAmount } from "../typed-amount.js";
import { Mistake } from "../words.js";

/** @import { Layout } from "./layout.js" */

export class BetField {
  #name = element("span");
  /** What the player has typed since the chips last moved in any other way stays as they typed it. */
  #isTyped = false;
  input = element("input", {
    inputmode: "decimal",
    autocomplete: "off",
    placeholder: "0",
    "aria-describedby": "hint",
  });
  node = element("label", { class: "bet-field" }, this.#name, this.input);
  /** Why what is typed is no bet. @type {string | null} */
  typo = null;

  /** Puts what is typed on the felt. @param {Layout} layout @param {number} decimals */
  read(layout, decimals) {
    const { value } = this.input;
    try {
      layout.type(value.trim() ? readTypedAmount(value, decimals) : 0n, this.#isTyped);
      this.typo = null;
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      this.typo = error.message;
    }
    this.#isTyped = true;
  }

  forgetTyping() {
    this.#isTyped = false;
    this.typo = null;
  }

  /** @param {Layout} layout @param {boolean} isOpen */
  show({ bets, chosen }, isOpen) {
    const units = bets[chosen];
    this.#name.textContent = betName(chosen);
    if (!this.#isTyped) this.input.value = units ? formatAmount(units) : "";
    this.input.readOnly = !isOpen;
    this.input.ariaInvalid = String(this.typo !== null);
  }
}
