/** The betting spots: their stacks, what each returned, and the gestures that they take. */

import { parseAmount } from "../../fair/amount.js";
import { element } from "../../ui/dom.js";
import { betName } from "../../ui/round.js";
import { isOn } from "../preferences.js";
import { money } from "../words.js";
import { stackView } from "./chips.js";
import { showObjection } from "./controls.js";

/** @import { Amounts, Rules } from "../../fair/types.js" */
/** @import { Layout } from "./layout.js" */
/** @typedef {"add" | "remove" | "clear"} Gesture */

const HOLD_MS = 550;
const LONGEST_ON_ONE_LINE = 12;
/** @type {Record<string, Gesture>} */
const KEYS = { Backspace: "remove", Delete: "clear" };

export class Spots {
  #spots;

  /** @param {Rules} rules @param {(name: string, gesture: Gesture) => void} onGesture */
  constructor(rules, onGesture) {
    const names =
      rules.game === "red-dog"
        ? ["ante", "raise"]
        : [rules.pair_plus && "pair_plus", "ante", "play", rules.six_card && "six_card"];
    this.#spots = names
      .filter((name) => name !== null)
      .map((name) => {
        const [stack, amount, paid] = [
          element("span", { class: "pile" }),
          element("span", { class: "amount" }),
          element("span", { class: "paid" }),
        ];
        const ring = element("button", { type: "button", class: "ring" }, stack);
        listen(ring, (gesture) => onGesture(name, gesture));
        return {
          name,
          ring,
          stack,
          amount,
          paid,
          node: element("div", { class: "spot", "data-bet": name }, ring, amount, paid),
        };
      });
    this.node = element(
      "div",
      { class: "spots", role: "group", "aria-label": "Bets" },
      ...this.#spots.map(({ node }) => node),
    );
  }

  /** @param {Layout} layout @param {Amounts} bets @param {Amounts | null} returns @param {(name: string) => string | null} objectionTo */
  show(layout, bets, returns, objectionTo) {
    for (const { name, ring, stack, amount, paid, node } of this.#spots) {
      const units = parseAmount(bets[name] ?? "0");
      const label = `${betName(name)} spot: ${units > 0n ? money(units, layout.currency) : "empty"}`;
      if (ring.ariaLabel !== label) stack.replaceChildren(...stackView(units, layout.chips));
      ring.ariaLabel = label;
      showObjection(ring, objectionTo(name));
      amount.textContent = units > 0n ? money(units) : "";
      node.classList.toggle("long", amount.textContent.length > LONGEST_ON_ONE_LINE);
      const back = returns?.[name] === undefined ? null : parseAmount(returns[name]);
      const bonus = name === "ante" && returns?.ante_bonus;
      node.dataset.result = back === null ? "" : back > units ? "won" : back === units ? "push" : "lost";
      node.classList.toggle("off", name === "pair_plus" && !isOn("pairPlus") && units === 0n);
      paid.replaceChildren(
        element("span", { class: "paid-name" }, betName(name)),
        element(
          "span",
          { class: "paid-back" },
          back !== null && (back === 0n ? "Lost" : `Returns ${money(back)}`),
        ),
        element("span", { class: "paid-bonus" }, !!bonus && `Bonus ${money(bonus)}`),
      );
    }
  }
}

/** @param {HTMLButtonElement} ring @param {(gesture: Gesture) => void} onGesture */
function listen(ring, onGesture) {
  let timer = 0;
  let wasHeld = false;
  ring.addEventListener("pointerdown", () => {
    wasHeld = false;
    clearTimeout(timer);
    timer = setTimeout(() => {
      wasHeld = true;
      onGesture("clear");
    }, HOLD_MS);
  });
  for (const type of ["pointerup", "pointerleave", "pointercancel"])
    ring.addEventListener(type, () => clearTimeout(timer));
  // A long touch would otherwise open the browser's own menu.
  ring.addEventListener("contextmenu", (event) => event.preventDefault());
  ring.addEventListener("click", ({ shiftKey, detail }) => {
    const endsHold = wasHeld && detail > 0;
    if (!endsHold) onGesture(shiftKey ? "remove" : "add");
  });
  ring.addEventListener("keydown", ({ key }) => {
    const gesture = KEYS[key];
    if (gesture) onGesture(gesture);
  });
}
