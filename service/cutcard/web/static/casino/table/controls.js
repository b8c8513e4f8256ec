/** The table's buttons, their keys, and where the focus goes as they come and go. */

import { element } from "../../ui/dom.js";
import { isOn } from "../preferences.js";
import { button, field } from "../widgets.js";

/** @import { Rules } from "../../fair/types.js" */
/** @import { Objections } from "./objections.js" */
/** @typedef {keyof typeof LABELS} Command */

const LABELS = {
  halve: "½",
  double: "×2",
  most: "Max",
  undo: "Undo",
  clearAll: "Clear All",
  newGame: "New Game",
  rebet: "Re-bet",
  rebetDouble: "Re-bet ×2",
  deal: "Deal",
  fold: "Fold",
  play: "Play",
  call: "Call",
  raise: "Raise",
  shuffle: "Shuffle",
  pairPlus: "Pair Plus",
  bestPlay: "Best play",
  sound: "Sound",
  autoPlay: "Auto",
  stopAutoPlay: "Stop auto-play",
  rules: "Rules",
};
/** Each holds its label, which is what a voice user says. @type {Partial<Record<Command, string>>} */
const SPOKEN = { halve: "Halve, ½", double: "Double, ×2", autoPlay: "Auto-play" };
/** @type {Partial<Record<Command, string>>} */
const KEYS = { undo: "u", newGame: "n", deal: "d", fold: "f", play: "p", call: "c", raise: "r" };
const SWITCHES = /** @type {const} */ (["pairPlus", "bestPlay", "sound"]);
/** @type {Command[]} */
const STAKING = ["rebet", "rebetDouble", "deal", "fold", "play", "call", "raise"];
/** @type {Command[]} */
const ALWAYS_OPEN = ["bestPlay", "sound", "stopAutoPlay", "rules"];

/** @param {Objections} objections @param {Command} command */
export function objectionTo({ to, otherwise }, command) {
  const objection = to[command];
  if (ALWAYS_OPEN.includes(command)) return null;
  return objection === undefined ? otherwise : objection;
}

/** Greys a control out, yet leaves it able to take a tap or the focus, and so to say why. @param {HTMLElement} control @param {string | null} objection */
export function showObjection(control, objection) {
  control.ariaDisabled = objection === null ? null : "true";
  control.title = objection ?? "";
}

export class Controls {
  /** @type {Map<Command, HTMLButtonElement>} */
  #buttons = new Map();
  #onCommand;
  #panels;
  hint = element("p", { id: "hint", class: "hint", role: "status" });
  raiseAmount = element("input", { inputmode: "decimal", autocomplete: "off", "aria-describedby": "hint" });

  /** @param {Rules} rules @param {HTMLElement} tray @param {HTMLElement} betField @param {(command: Command) => void} onCommand */
  constructor(rules, tray, betField, onCommand) {
    this.#onCommand = onCommand;
    const isRedDog = rules.game === "red-dog";
    const group = (/** @type {string} */ name, /** @type {Command[]} */ ...commands) =>
      element("div", { class: name }, ...commands.map((command) => this.#make(command)));
    this.#panels = {
      betting: element(
        "div",
        { class: "betting" },
        tray,
        element("div", { class: "stake" }, betField, group("sizes", "halve", "double", "most")),
        group("tools", "undo", "clearAll"),
        group("actions", "newGame", "rebet", "rebetDouble", "deal"),
      ),
      deciding: element(
        "div",
        { class: "deciding" },
        isRedDog && field("Raise by", this.raiseAmount),
        isRedDog ? group("actions", "call", "raise") : group("actions", "fold", "play"),
      ),
      auto: element("div", { class: "deciding" }, group("actions", "stopAutoPlay")),
    };
    this.node = element("div", { class: "controls" }, this.hint, ...Object.values(this.#panels));

    // In the toolbar where there is room, and otherwise behind a button.
    const switches = SWITCHES.filter((name) => name !== "pairPlus" || (!isRedDog && rules.pair_plus));
    const options = Object.assign(group("options", "shuffle", ...switches), {
      id: "options",
      popover: "auto",
    });
    this.#buttons.get("shuffle")?.addEventListener("click", () => options.hidePopover());
    const opener = element(
      "button",
      { type: "button", class: "opener", popovertarget: "options" },
      "Options",
    );
    this.toolbar = [opener, options, this.#make("autoPlay"), this.#make("rules")];
  }

  /** @param {Objections} objections @param {"betting" | "deciding" | "auto"} panel @param {Command | null} advised */
  show(objections, panel, advised) {
    for (const [command, made] of this.#buttons) {
      showObjection(made, objectionTo(objections, command));
      made.classList.toggle("advised", command === advised);
      made.ariaDescribedByElements = STAKING.includes(command) && !made.title ? [this.hint] : null;
    }
    for (const [name, node] of Object.entries(this.#panels)) node.inert = name !== panel;
    for (const name of SWITCHES) {
      this.#buttons.get(name)?.setAttribute("aria-checked", String(isOn(name)));
      this.#buttons.get(name)?.lastElementChild?.replaceChildren(isOn(name) ? "ON" : "OFF");
    }
  }

  /** The keys work wherever the focus is, short of a dialog, the menu or a field that is typed in. @param {KeyboardEvent} event */
  press(event) {
    const { target } = event;
    const isStaking = STAKING.some((command) => this.#buttons.get(command) === target);
    // A key that is held down must not play hand after hand.
    if (event.repeat && isStaking && event.key === "Enter") event.preventDefault();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open], #menu:popover-open, .stop")) return;
    const isTyping = target instanceof HTMLInputElement && target.type === "text";
    if (isTyping && event.key !== "Enter") return;
    if (isTyping && target !== this.raiseAmount) {
      event.preventDefault();
      return this.focusNext();
    }
    const key = isTyping ? KEYS.raise : event.key.toLowerCase();
    if (!Object.values(KEYS).includes(key ?? "")) return;
    // The currency box would take D for DOGE.
    event.preventDefault();
    if (!event.repeat) [...this.#buttons.values()].find((made) => made.ariaKeyShortcuts === key)?.click();
  }

  focusNext() {
    const next = this.node.querySelector(":scope > :not([inert]) .primary:not([aria-disabled])");
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }

  /** @param {Command} command */
  #make(command) {
    // The second half of a double click would land on whichever button took the first one's place.
    const made = button(
      LABELS[command],
      ({ detail }) => (detail > 1 && STAKING.includes(command)) || this.#onCommand(command),
    );
    made.ariaLabel = SPOKEN[command] ?? null;
    made.ariaKeyShortcuts = KEYS[command] ?? null;
    if (["deal", "play", "raise", "stopAutoPlay"].includes(command)) made.className = "primary";
    if (SWITCHES.some((name) => name === command)) {
      made.role = "switch";
      made.append(element("b", { "aria-hidden": "true" }));
    }
    this.#buttons.set(command, made);
    return made;
  }
}
