/** A table: turns the player's gestures into the seat's steps, and shows what comes of them. */

import { formatAmount } from "../../fair/amount.js";
import { Refusal } from "../../play/api.js";
import { Seat } from "../../play/seat.js";
import { element } from "../../ui/dom.js";
import { stopView } from "../evidence.js";
import { readTypedAmount } from "../typed-amount.js";
import { explain } from "../widgets.js";
import { ledgerNews } from "../words.js";
import { bettingOptions, lastBets, redDogOptions, threeCardOptions } from "./betting.js";
import { Controls } from "./controls.js";
import { Felt } from "./felt.js";
import { Layout } from "./layout.js";
import { narrate, sceneOf } from "./scene.js";
import { SealStrip } from "./seal-strip.js";
import { Spots } from "./spots.js";
import { Tray } from "./tray.js";

/** @import { Table } from "../../play/types.js" */
/** @import { Visit } from "../router.js" */
/** @import { Command } from "./controls.js" */
/** @import { Gesture } from "./spots.js" */

const LAST_LOOK_MS = 1500;
const SEALED_POLL_MS = 30_000;

/** @param {Visit} visit @param {Table} table */
export function tablePage(visit, table) {
  const page = new TablePage(visit, table);
  return { node: page.node, exit: () => page.exit() };
}

class TablePage {
  #tray = new Tray();
  #narrator = element("p", { id: "narrator", class: "unseen", role: "status" });
  #stopPlace = element("div", { class: "stop-place" });
  #isBusy = false;
  #isBehind = false;
  #isLeaving = false;
  #message = "";

  /** @param {Visit} visit @param {Table} table */
  constructor(visit, table) {
    const { house, player, signal } = visit;
    this.visit = visit;
    this.table = table;
    this.purse = player.purse;
    this.seat = new Seat({ ...player, trust: house.trust, table }, () => this.#follow());
    this.scene = sceneOf(table.rules, null);
    this.layout = new Layout(table, this.purse.currency);
    this.#tray.fill(this.layout);
    this.spots = new Spots(table.rules, (name, gesture) => this.#touch(name, gesture));
    this.felt = new Felt(table, this.spots.node);
    this.strip = new SealStrip(visit);
    this.controls = new Controls(table.rules, this.#tray.node, (command) => this.#obey(command));
    this.node = element(
      "div",
      { class: "table" },
      this.strip.node,
      this.felt.node,
      this.controls.node,
      this.#narrator,
      this.#stopPlace,
    );
    this.node.addEventListener("keydown", (event) => this.controls.press(event));
    this.controls.raiseAmount.addEventListener("input", () => this.#render());
    this.purse.addEventListener("change", () => this.#purseChanged(), { signal });
    const poll = setInterval(
      () => this.scene.phase === "sealed" && this.#run(() => this.seat.resume()),
      SEALED_POLL_MS,
    );
    signal.addEventListener("abort", () => {
      clearInterval(poll);
      this.seat.leave();
      this.purse.isPaused = false;
      this.purse.choose(this.purse.currency);
    });
    this.#sit();
  }

  /** Waits for a round in play. A second press takes the wish back. */
  exit() {
    const mustWait =
      !this.seat.stop && (this.scene.phase === "deciding" || (this.#isBusy && this.seat.state));
    if (!mustWait) return this.#leave();
    this.#isLeaving = !this.#isLeaving;
    this.#render();
  }

  async #sit() {
    const { house } = this.visit;
    await this.#run(() => this.seat.resume(), false);
    const { state } = this.seat;
    const unanswered = state?.offers.at(-1);
    if (this.scene.phase === "betting" && unanswered?.currency === this.layout.currency) {
      this.layout.reset(this.layout.repeat(unanswered.bets, 1n));
    } else if (house.isDemo && state?.commitment.statement.number === 1 && !state.round && this.#tray.chip) {
      // With play money, a newcomer finds an Ante already out.
      this.layout.reset({ ante: this.#tray.chip });
    }
    this.#message ||= house.takeNews();
    this.#render();
  }

  #leave() {
    if (this.visit.signal.aborted) return;
    if (this.seat.state?.showing) this.seat.clearTable();
    location.assign("#/");
  }

  /** @param {string} name @param {Gesture} gesture */
  #touch(name, gesture) {
    const { chip } = this.#tray;
    if (gesture === "clear") this.#edit(() => this.layout.clear(name));
    else if (gesture === "remove" || chip === null) this.#edit(() => this.layout.removeTop(name));
    else this.#edit(() => this.layout.add(name, chip));
  }

  /** @param {Command} command */
  #obey(command) {
    const { layout, seat } = this;
    this.#message = "";
    const deal = (/** @type {bigint} */ times) => {
      if (times) layout.reset(layout.repeat(lastBets(seat.state, layout.currency), times));
      this.#edit(() => {});
      this.felt.say("No more bets", "Sealing your bet and cutting the deck");
      this.#run(() => seat.bet({ currency: layout.currency, bets: layout.amounts }));
    };
    const raise = () => formatAmount(readTypedAmount(this.controls.raiseAmount.value, this.#decimals));
    ({
      undo: () => this.#edit(() => layout.undo()),
      double: () => this.#edit(() => layout.double()),
      clearAll: () => this.#edit(() => layout.clearAll()),
      pairPlus: () => this.#edit(() => layout.togglePairPlus()),
      newGame: () => this.#edit(() => layout.reset({})),
      shuffle: () => this.#run(() => seat.shuffle()),
      deal: () => deal(0n),
      rebet: () => deal(1n),
      rebetDouble: () => deal(2n),
      play: () => this.#run(() => seat.decide({ action: "play" })),
      fold: () => this.#run(() => seat.decide({ action: "fold" })),
      call: () => this.#run(() => seat.decide({ action: "call" })),
      raise: () => this.#run(() => seat.decide({ action: "raise", amount: raise() })),
    })[command]();
  }

  /** Moving a chip sweeps the last hand away. @param {() => void} change */
  #edit(change) {
    change();
    this.#message = "";
    if (this.scene.phase === "ended") {
      this.scene = sceneOf(this.table.rules, null);
      this.felt.layCards(this.scene, false);
      this.felt.announce(this.scene);
      this.seat.clearTable();
    }
    this.#render();
  }

  #purseChanged() {
    if (this.purse.currency === this.layout.currency) return this.#render();
    this.layout = new Layout(this.table, this.purse.currency);
    this.#tray.fill(this.layout);
    if (this.#isBusy) this.#render();
    else this.#edit(() => {});
  }

  #goOn() {
    this.#message = "";
    this.node.focus();
    this.#run(() => this.seat.goOn(), false);
  }

  /** Another tab took a step. */
  #follow() {
    this.#isBehind = this.#isBusy;
    this.#run(() => this.seat.refresh());
  }

  /** @param {() => Promise<void>} step */
  async #run(step, isAnimated = true) {
    if (this.#isBusy) return;
    const hadFocus = this.controls.node.contains(document.activeElement);
    this.#isBusy = this.purse.isPaused = true;
    this.purse.choose(this.purse.currency, true);
    this.#render();
    await step().catch((error) => {
      this.#message = explain(error);
      if (error instanceof Refusal && error.code === "bet-limit")
        this.#message += " Visit the lobby for today's limits.";
    });
    if (this.visit.signal.aborted) return;
    await this.#stage(isAnimated);
    this.purse.isPaused = false;
    await this.purse.refresh();
    if (this.visit.signal.aborted) return;
    this.#isBusy = false;
    this.#settle(hadFocus);
  }

  /** Lays out what the seat now holds. @param {boolean} isAnimated */
  async #stage(isAnimated) {
    const { state, otherEntries } = this.seat;
    const scene = sceneOf(this.table.rules, state);
    const isNew = narrate(scene) !== narrate(this.scene);
    await this.felt.layCards(scene, isAnimated);
    if (this.visit.signal.aborted) return;
    this.scene = scene;
    this.felt.announce(scene);
    if (state) this.strip.show(state);
    this.purse.choose(scene.currency ?? this.purse.currency, true);
    if (isNew && scene.phase !== "betting") this.layout.reset(this.layout.repeat(scene.bets, 1n));
    if (isNew) this.controls.raiseAmount.value = scene.bets.ante ?? "";
    this.#narrator.textContent = narrate(scene);
    this.#message ||= ledgerNews(otherEntries.splice(0));
    this.#render();
  }

  /** @param {boolean} hadFocus */
  #settle(hadFocus) {
    const { house, player } = this.visit;
    const { stop } = this.seat;
    const isInPlay = this.scene.phase === "deciding";
    this.purse.choose(this.purse.currency, isInPlay || this.scene.phase === "sealed");
    this.#render();
    const stopped = stop && stopView(house, player, stop, () => this.#goOn());
    this.#stopPlace.replaceChildren(stopped ?? "");
    if (stopped) stopped.focus();
    else if (hadFocus && document.activeElement === this.node) this.controls.focusNext();
    if (this.#isLeaving && !isInPlay && !stop) setTimeout(() => this.#isLeaving && this.exit(), LAST_LOOK_MS);
    if (this.#isBehind) this.#follow();
  }

  get #decimals() {
    return this.visit.house.decimals.get(this.layout.currency) ?? 0;
  }

  #options() {
    const { scene, layout, table } = this;
    const { available } = this.purse;
    if (scene.phase === "sealed") return { enabled: {}, hint: "", isObjection: false };
    if (scene.phase !== "deciding")
      return bettingOptions(
        layout,
        scene,
        this.seat.state,
        available,
        this.visit.house.closed.includes(table.id),
      );
    if (table.rules.game !== "red-dog") return threeCardOptions(scene);
    return redDogOptions(scene, this.controls.raiseAmount.value, this.#decimals, available);
  }

  #render() {
    const { scene, layout, controls } = this;
    const focused = this.node.contains(document.activeElement) ? document.activeElement : null;
    const isHeld = this.#isBusy || this.seat.stop !== null || this.seat.state === null;
    const { enabled, hint, isObjection } = this.#options();
    const takesChips = !isHeld && (scene.phase === "betting" || scene.phase === "ended");
    this.spots.show(
      layout,
      scene.phase === "betting" ? layout.amounts : scene.bets,
      scene.returns,
      takesChips,
    );
    controls.show(isHeld ? {} : enabled, scene.phase === "deciding", layout.isPairPlusOn);
    const leaving = this.#isLeaving ? "You will leave for the lobby when this round ends." : "";
    const line = this.#message || leaving || (isHeld ? "" : hint);
    if (controls.hint.textContent !== line) controls.hint.textContent = line;
    controls.hint.classList.toggle("warn", line !== hint || isObjection);
    this.node.dataset.phase = this.#isBusy ? "busy" : this.seat.stop ? "stopped" : scene.phase;
    // A control that is disabled drops the focus, and the table's keys with it.
    if (focused?.matches(":disabled, [inert] *, [hidden] *")) this.node.focus({ preventScroll: true });
  }
}
