/** The tray of chips. The last one picked is the default from then on, for each currency. */

import { formatAmount } from "../../fair/amount.js";
import { element } from "../../ui/dom.js";
import { preference, savePreference } from "../preferences.js";
import { money } from "../words.js";
import { chipView } from "./chips.js";

/** @import { Layout } from "./layout.js" */

export class Tray {
  node = element("fieldset", { class: "tray", "aria-label": "Chips" });
  /** `null` is the ✕ chip, which takes chips off. @type {bigint | null} */
  chip = null;

  /** @param {Layout} layout */
  fill({ chips, currency }) {
    const saved = preference(`chip.${currency}`);
    this.chip = chips.find((chip) => formatAmount(chip) === saved) ?? chips.at(-3) ?? chips[0] ?? null;
    const option = (/** @type {bigint | null} */ chip) => {
      const label = chip === null ? "X chip: remove the top chip" : `${money(chip, currency)} chip`;
      const radio = element("input", { type: "radio", name: "chip", "aria-label": label });
      radio.checked = chip === this.chip;
      radio.addEventListener("change", () => {
        this.chip = chip;
        if (chip !== null) savePreference(`chip.${currency}`, formatAmount(chip));
      });
      const face =
        chip === null
          ? element("span", { class: "chip chip-x", "aria-hidden": "true" }, element("span", {}, "✕"))
          : chipView(chip, chips);
      return element("label", {}, radio, face);
    };
    this.node.replaceChildren(...[...chips, null].map(option));
  }
}
