/** All that a table shows, put together. It decides nothing, and keeps nothing but its nodes. */

import { element } from "../../ui/dom.js";
import { BetField } from "./bet-field.js";
import { Controls } from "./controls.js";
import { Felt } from "./felt.js";
import { showHint, stakeLine } from "./hint.js";
import { RecentHands } from "./recent-hands.js";
import { narrate } from "./scene.js";
import { Seal } from "./seal.js";
import { playSound } from "./sound.js";
import { Spots } from "./spots.js";
import { Tray } from "./tray.js";

/** @import { Decision, SeatState, Table } from "../../play/types.js" */
/** @import { Visit } from "../router.js" */
/** @import { Command } from "./controls.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Objections } from "./objections.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Gesture } from "./spots.js" */

/**
 * @typedef {object} Standing
 * @property {Scene} scene
 * @property {Layout} layout
 * @property {Objections} objections
 * @property {(name: string) => string | null} objectionToSpot
 * @property {Scene["phase"] | "busy" | "stopped" | "auto"} phase
 * @property {"betting" | "deciding" | "auto"} panel which buttons are out
 * @property {boolean} isHeld whether nothing can be done just now
 * @property {Decision | null} advice
 * @property {string[]} reasons why controls are grey
 * @property {string[]} notes
 */

export class TableView {
  #purse;
  #spots;
  #seal;
  #recent;
  #narrator = element("p", { id: "narrator", class: "unseen", role: "status" });
  #stopPlace = element("div", { class: "stop-place" });
  tray = new Tray();
  betField = new BetField();

  /**
   * @param {Visit} visit @param {Table} table
   * @param {{onCommand: (command: Command) => void, onGesture: (name: string, gesture: Gesture) => void}} handlers
   */
  constructor(visit, table, { onCommand, onGesture }) {
    this.#purse = visit.player.purse;
    this.#spots = new Spots(table.rules, onGesture);
    this.#seal = new Seal(visit);
    this.#recent = new RecentHands(visit.house, table.rules);
    this.felt = new Felt(table, this.#spots.node);
    this.controls = new Controls(table.rules, this.tray.node, this.betField.node, onCommand);
    this.node = element(
      "div",
      { class: "table" },
      element("div", { class: "toolbar" }, this.#seal.node, this.#recent.opener, ...this.controls.toolbar),
      this.felt.node,
      this.controls.node,
      this.#recent.node,
      this.#narrator,
      this.#stopPlace,
    );
    document.addEventListener("keydown", (event) => this.controls.press(event), { signal: visit.signal });
  }

  /** Resolves once the cards have landed and the result is told. @param {Scene} scene @param {SeatState | null} state @param {boolean} isAnimated */
  async stage(scene, state, isAnimated) {
    if (isAnimated && scene.cards.length > 0) playSound("cards");
    await this.felt.layCards(scene, isAnimated);
    if (isAnimated && scene.net > 0n) playSound("win");
    this.felt.announce(scene);
    this.#narrator.textContent = narrate(scene);
    if (!state) return;
    this.#seal.show(state.commitment);
    this.#recent.show(state);
  }

  /** Covers the table until the step ends. @param {HTMLElement} panel */
  interrupt(panel) {
    if (!this.#stopPlace.querySelector(".stop")) this.#stopPlace.replaceChildren(panel);
  }

  /** Ends a step: shows any stop, and moves the focus on. @param {HTMLElement | null} stopped @param {boolean} hadFocus whether the step began in the controls */
  settle(stopped, hadFocus) {
    const focused = document.activeElement;
    this.#stopPlace.replaceChildren(stopped ?? "");
    if (stopped) stopped.focus();
    else if (hadFocus && (focused === this.node || focused?.ariaDisabled)) this.controls.focusNext();
  }

  /** @param {Standing} standing */
  show({ scene, layout, objections, objectionToSpot, phase, panel, isHeld, advice, reasons, notes }) {
    const focused = this.node.contains(document.activeElement) ? document.activeElement : null;
    const bets = scene.phase === "betting" ? layout.amounts : scene.bets;
    this.#spots.show(layout, bets, scene.returns, objectionToSpot);
    this.betField.show(layout, !isHeld);
    this.controls.show(objections, panel, advice?.action ?? null);
    this.felt.showWorth(
      scene.net === 0n ? "" : this.#purse.inDollars(scene.net < 0n ? -scene.net : scene.net),
    );
    const stake = isHeld ? "" : stakeLine(scene, layout, this.#purse, advice);
    showHint(this.controls.hint, {
      reasons,
      notes,
      stake: reasons.length === 0 || objections.to.deal === null ? stake : "",
    });
    this.node.dataset.phase = phase;
    if (focused?.matches("[inert] *")) this.node.focus({ preventScroll: true });
  }
}
