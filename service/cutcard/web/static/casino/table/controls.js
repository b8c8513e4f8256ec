/** The buttons under the felt, their keys, and where the focus goes as they come and go. */

import { element } from "../../ui/dom.js";
import { button, field } from "../widgets.js";

/** @import { Rules } from "../../fair/types.js" */
/** @typedef {keyof typeof BUTTONS} Command */

const BUTTONS = /** @type {const} */ ({
  undo: ["Undo", "u"],
  double: ["Double"],
  clearAll: ["Clear All"],
  shuffle: ["Shuffle"],
  pairPlus: ["Pair Plus"],
  newGame: ["New Game", "n"],
  rebet: ["Re-bet"],
  rebetDouble: ["Re-bet ×2"],
  deal: ["Deal", "d"],
  fold: ["Fold", "f"],
  play: ["Play", "p"],
  call: ["Call", "c"],
  raise: ["Raise", "r"],
});
/** @type {Command[]} */
const STAKING = ["rebet", "rebetDouble", "deal", "fold", "play", "call", "raise"];

export class Controls {
  /** @type {Map<Command, HTMLButtonElement>} */
  #buttons = new Map();
  #betting;
  #deciding;
  #pairPlusState = element("b", { "aria-hidden": "true" });
  hint = element("p", { id: "hint", class: "hint", role: "status" });
  raiseAmount = element("input", { inputmode: "decimal", autocomplete: "off", "aria-describedby": "hint" });

  /** @param {Rules} rules @param {HTMLElement} tray @param {(command: Command) => void} onCommand */
  constructor(rules, tray, onCommand) {
    const make = (/** @type {Command} */ command) => {
      const [label, key] = BUTTONS[command];
      // The second half of a double click would land on whichever button took the first one's place.
      const made = button(
        label,
        ({ detail }) => (detail > 1 && STAKING.includes(command)) || onCommand(command),
      );
      if (key) made.ariaKeyShortcuts = key;
      if (["deal", "play", "raise"].includes(command)) made.className = "primary";
      if (STAKING.includes(command)) made.setAttribute("aria-describedby", "hint");
      this.#buttons.set(command, made);
      return made;
    };
    const isRedDog = rules.game === "red-dog";
    const pairPlus = !isRedDog && rules.pair_plus && make("pairPlus");
    if (pairPlus) pairPlus.append(this.#pairPlusState);
    if (pairPlus) pairPlus.role = "switch";
    const tools = element(
      "div",
      { class: "tools" },
      make("undo"),
      make("double"),
      make("clearAll"),
      make("shuffle"),
      pairPlus,
    );
    const actions = element(
      "div",
      { class: "actions" },
      make("newGame"),
      make("rebet"),
      make("rebetDouble"),
      make("deal"),
    );
    this.#betting = element("div", { class: "betting" }, tray, tools, actions);
    const choices = isRedDog ? [make("call"), make("raise")] : [make("fold"), make("play")];
    this.#deciding = element(
      "div",
      { class: "deciding" },
      isRedDog && field("Raise by", this.raiseAmount),
      element("div", { class: "actions" }, ...choices),
    );
    this.node = element("div", { class: "controls" }, this.hint, this.#betting, this.#deciding);
  }

  /** @param {Partial<Record<Command, boolean>>} enabled @param {boolean} isDeciding @param {boolean} isPairPlusOn */
  show(enabled, isDeciding, isPairPlusOn) {
    for (const [command, made] of this.#buttons) made.disabled = !enabled[command];
    this.#betting.inert = isDeciding;
    this.#deciding.hidden = !isDeciding;
    this.#pairPlusState.textContent = isPairPlusOn ? "ON" : "OFF";
    this.#buttons.get("pairPlus")?.setAttribute("aria-checked", String(isPairPlusOn));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const isStaking = STAKING.some((command) => this.#buttons.get(command) === event.target);
    // A key that is held down must not play hand after hand.
    if (event.repeat && isStaking && event.key === "Enter") event.preventDefault();
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.target === this.raiseAmount && event.key === "Enter" ? "r" : event.key.toLowerCase();
    const pressed = [...this.#buttons.values()].find(
      (made) => made.ariaKeyShortcuts === key && !made.disabled,
    );
    if (pressed) event.preventDefault();
    pressed?.click();
  }

  focusNext() {
    const next = [...this.#buttons.values()].find((made) => made.className === "primary" && !made.disabled);
    next?.focus({ preventScroll: true });
  }
}
