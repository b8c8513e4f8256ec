/** A table: turns the player's gestures into the seat's steps. `TableView` shows what comes of them. */

import { formatAmount, parseAmount } from "../../fair/amount.js";
import { Refusal } from "../../play/api.js";
import { relayLine, stalled } from "../../play/evidence-file.js";
import { Seat } from "../../play/seat.js";
import { stopView } from "../evidence.js";
import { askToKeepJournal, reminderToSave } from "../keeping.js";
import { isOn, toggle } from "../preferences.js";
import { showRules } from "../rules.js";
import { readTypedAmount } from "../typed-amount.js";
import { ledgerNews } from "../words.js";
import { AutoPlay, askForPlan } from "./auto-play.js";
import { objectionTo } from "./controls.js";
import { Layout } from "./layout.js";
import { lastBets, toEverything, whileBetting, whileDeciding } from "./objections.js";
import { whyRefused } from "./refused.js";
import { narrate, sceneOf } from "./scene.js";
import { playSound } from "./sound.js";
import { bestPlay } from "./strategy.js";
import { TableView } from "./view.js";

/** @import { Decision, Table } from "../../play/types.js" */
/** @import { Visit } from "../router.js" */
/** @import { Outcome, Plan } from "./auto-play.js" */
/** @import { Command } from "./controls.js" */
/** @import { Gesture } from "./spots.js" */

const LAST_LOOK_MS = 1500;
const SEALED_POLL_MS = 30_000;
const STALL_MS = 15_000;
const CLOSED_POLL_MS = 5_000;

/** @param {Visit} visit @param {Table} table */
export function tablePage(visit, table) {
  const page = new TablePage(visit, table);
  return { node: page.view.node, exit: () => page.exit() };
}

class TablePage {
  #isBusy = false;
  #isBehind = false;
  #isLeaving = false;
  #message = "";
  /** The greyed control that the player tried last, as a way to ask why it is grey now. @type {(() => string | null) | null} */
  #asked = null;
  /** @type {AutoPlay | null} */
  #auto = null;

  /** @param {Visit} visit @param {Table} table */
  constructor(visit, table) {
    const { house, player, signal } = visit;
    this.visit = visit;
    this.table = table;
    this.purse = player.purse;
    const place = { ...player, trust: house.trust, decimals: house.decimals, table };
    this.seat = new Seat(place, () => this.#follow());
    this.scene = sceneOf(table.rules, null);
    this.layout = new Layout(table, this.purse.currency);
    this.view = new TableView(visit, table, {
      onCommand: (command) => this.#obey(command),
      onGesture: (name, gesture) => this.#touch(name, gesture),
    });
    const { betField, controls, tray } = this.view;
    tray.fill(this.layout);
    betField.input.addEventListener("input", () => {
      betField.read(this.layout, this.#decimals);
      this.#sweep();
    });
    controls.raiseAmount.addEventListener("input", () => this.#render());
    this.purse.addEventListener("change", () => this.#purseChanged(), { signal });
    player.auditor.addEventListener("fault", () => this.#follow("A check needs your attention."), { signal });
    // The bar's currency box has no line of its own on which to say why it is grey.
    const askOfCurrency = (/** @type {PointerEvent} */ { target }) =>
      target instanceof HTMLSelectElement && this.#isObjectedTo(() => this.purse.objectionToChoice);
    document.addEventListener("pointerdown", askOfCurrency, { signal });
    const polls = [
      setInterval(() => this.scene.phase === "sealed" && this.#run(() => this.seat.resume()), SEALED_POLL_MS),
      setInterval(() => this.#isClosed && !document.hidden && this.#readTable(), CLOSED_POLL_MS),
    ];
    signal.addEventListener("abort", () => {
      for (const poll of polls) clearInterval(poll);
      this.#auto?.stop();
      this.seat.leave();
      this.purse.isPaused = false;
      this.purse.choose(this.purse.currency);
    });
    this.#sit();
  }

  /** Waits for a round in play. A second press takes the wish back. */
  exit() {
    this.#auto?.stop();
    const mustWait =
      !this.seat.stop && (this.scene.phase === "deciding" || (this.#isBusy && this.seat.state));
    if (!mustWait) return this.#leave();
    this.#isLeaving = !this.#isLeaving;
    this.#render();
  }

  async #sit() {
    const { house } = this.visit;
    const { chip } = this.view.tray;
    await this.#run(() => this.seat.resume(), { isAnimated: false });
    const { state } = this.seat;
    const unanswered = state?.offers.at(-1);
    if (this.scene.phase === "betting" && unanswered?.currency === this.layout.currency) {
      this.layout.reset(this.layout.repeat(unanswered.bets, 1n));
    } else if (house.isDemo && state?.commitment.statement.number === 1 && !state.round && chip) {
      // With play money, a newcomer finds an Ante already out.
      this.layout.reset({ ante: chip });
    }
    this.#message ||= house.takeNews();
    this.#render();
  }

  #leave() {
    if (this.visit.signal.aborted) return;
    if (this.seat.state?.showing) this.seat.clearTable();
    location.assign("#/");
  }

  /** Whether the control is grey, in which case the hint says why. @param {() => string | null} objection */
  #isObjectedTo(objection) {
    this.#asked = objection() === null || this.#isBusy ? null : objection;
    this.#render();
    return objection() !== null;
  }

  /** @param {string} name @param {Gesture} gesture */
  #touch(name, gesture) {
    if (this.#isObjectedTo(() => this.#objectionToSpot(name))) return;
    const { chip } = this.view.tray;
    if (gesture === "clear") this.#edit(() => this.layout.clear(name));
    else if (gesture === "remove" || chip === null) this.#edit(() => this.layout.removeTop(name));
    else this.#edit(() => this.layout.add(name, chip));
  }

  /** @param {Command} command */
  #obey(command) {
    if (this.#isObjectedTo(() => objectionTo(this.#objections, command))) return;
    const { layout, seat } = this;
    const rebet = (/** @type {bigint} */ times) => {
      layout.reset(layout.repeat(lastBets(seat.state, layout.currency), times));
      this.#deal();
    };
    const raise = () => formatAmount(readTypedAmount(this.view.controls.raiseAmount.value, this.#decimals));
    ({
      halve: () => this.#edit(() => layout.halve()),
      double: () => this.#edit(() => layout.double()),
      most: () => this.#edit(() => layout.type(layout.most(this.purse.available))),
      undo: () => this.#edit(() => layout.undo()),
      clearAll: () => this.#edit(() => layout.clearAll()),
      pairPlus: () => this.#edit(() => layout.togglePairPlus()),
      newGame: () => this.#edit(() => layout.reset({})),
      shuffle: () => this.#act(() => seat.shuffle()),
      deal: () => this.#deal(),
      rebet: () => rebet(1n),
      rebetDouble: () => rebet(2n),
      play: () => this.#decide({ action: "play" }),
      fold: () => this.#decide({ action: "fold" }),
      call: () => this.#decide({ action: "call" }),
      raise: () => this.#decide({ action: "raise", amount: raise() }),
      bestPlay: () => toggle("bestPlay"),
      sound: () => toggle("sound") && playSound("chip"),
      autoPlay: () => askForPlan(layout, this.#decimals, (plan) => this.#autoPlay(plan)),
      stopAutoPlay: () => this.#auto?.stop(),
      rules: () => showRules(this.visit.house, this.table),
    })[command]();
    this.#render();
  }

  #deal() {
    const { layout } = this;
    this.view.betField.forgetTyping();
    this.#sweep();
    askToKeepJournal();
    this.view.felt.say("No more bets", "Sealing your bet and cutting the deck");
    const stake = { currency: layout.currency, bets: layout.amounts };
    return this.#act(() => this.seat.bet(stake), layout.needed(layout.bets));
  }

  /** @param {Decision} decision */
  #decide(decision) {
    return this.#act(() => this.seat.decide(decision), parseAmount(decision.amount ?? "0"));
  }

  /** A step that the player asked for. @param {() => Promise<void>} step */
  #act(step, stake = 0n) {
    this.#message = "";
    return this.#run(step, { stake });
  }

  /** @param {Plan} plan */
  async #autoPlay(plan) {
    // Another tab may have played while the plan was being made. The stop-loss was set for the plan's own bets.
    const { bets, currency } = plan;
    if (currency !== this.layout.currency || objectionTo(this.#objections, "autoPlay") !== null) {
      this.#message = "Auto-play did not start, because the table has changed.";
      return this.#render();
    }
    /** @type {Set<string>} */
    const news = new Set();
    const keepNews = (/** @type {Outcome} */ outcome) => {
      if (!outcome.failure) news.add(this.#message);
      this.#message = "";
      return outcome;
    };
    this.#auto = new AutoPlay(plan, {
      deal: () => {
        this.layout.reset(bets);
        return this.#deal().then(keepNews);
      },
      decide: () => this.#decide(bestPlay(this.table.rules, this.scene, this.purse.available)).then(keepNews),
      obstacle: () => this.layout.objection(bets, this.purse.available),
      show: () => this.#render(),
    });
    this.#lockCurrency();
    this.#render();
    this.view.controls.focusNext();
    const summary = await this.#auto.run();
    if (this.visit.signal.aborted) return;
    this.#message = [summary, ...news].filter(Boolean).join(" ");
    this.#auto = null;
    this.#lockCurrency();
    this.#render();
  }

  /** @param {() => void} moveChips */
  #edit(moveChips) {
    moveChips();
    playSound("chip");
    this.view.betField.forgetTyping();
    this.#sweep();
  }

  /** Moving a chip sweeps the last hand away. */
  #sweep() {
    this.#message = "";
    this.#asked = null;
    if (this.scene.phase === "ended") {
      this.scene = sceneOf(this.table.rules, null);
      this.view.felt.layCards(this.scene, false);
      this.view.felt.announce(this.scene);
      this.seat.clearTable();
    }
    this.#render();
  }

  #purseChanged() {
    if (this.purse.isDisputed && !this.seat.stop && !this.#isBusy) this.#run(() => this.seat.refresh());
    if (this.purse.currency === this.layout.currency) return this.#render();
    this.#layOutAfresh({});
    if (this.#isBusy) this.#render();
    else this.#sweep();
  }

  /** @param {Layout["bets"]} bets */
  #layOutAfresh(bets) {
    this.layout = new Layout(this.table, this.purse.currency);
    this.layout.reset(bets);
    this.view.tray.fill(this.layout);
    this.view.betField.forgetTyping();
  }

  /** The table may have closed, reopened or changed its limits since the lobby listed it. */
  async #readTable() {
    const { house } = this.visit;
    await house.loadTables();
    const { limits } = house.tables.find(({ id }) => id === this.table.id) ?? this.table;
    if (JSON.stringify(limits) !== JSON.stringify(this.table.limits)) {
      this.table = { ...this.table, limits };
      this.#layOutAfresh(this.layout.bets);
    }
    this.#render();
  }

  #goOn() {
    this.#message = "";
    this.view.node.focus();
    this.#run(() => this.seat.goOn(), { isAnimated: false });
  }

  /** Another tab took a step, or a check of the money stopped play. */
  #follow(reason = "This table is open in another tab.") {
    this.#auto?.stop(reason);
    this.#isBehind = this.#isBusy;
    this.#run(() => this.seat.refresh());
  }

  /** @param {() => Promise<void>} step @returns {Promise<Outcome>} */
  async #run(step, { isAnimated = true, stake = 0n } = {}) {
    const outcome = { failure: "", wait: 0 };
    if (this.#isBusy) return { scene: this.scene, failure: "Another step was under way.", wait: 0 };
    const hadFocus = this.view.controls.node.contains(document.activeElement);
    this.#isBusy = this.purse.isPaused = true;
    this.#lockCurrency();
    this.#render();
    const stall = setInterval(() => this.#offerRelay(), STALL_MS);
    await step().catch(async (error) => {
      outcome.failure = await whyRefused(error, this.visit.player, stake);
      outcome.wait = error instanceof Refusal ? error.wait : 0;
      const isTableStale = error instanceof Refusal && ["table-closed", "bet-limit"].includes(error.code);
      if (isTableStale) await this.#readTable();
      // Where Deal is now grey, its own reason says the same, and goes when it no longer holds.
      if (!(isTableStale && this.#whileBetting.to.deal)) this.#message = outcome.failure;
    });
    clearInterval(stall);
    if (!this.visit.signal.aborted) await this.#stage(isAnimated);
    if (!this.visit.signal.aborted) await this.#settle(hadFocus);
    if (this.seat.stop) outcome.failure ||= "A check needs your attention.";
    return { scene: this.scene, ...outcome };
  }

  /** A signed round that waits for the house can be handed in by anybody. The step holds the seat, so this reads the journal. */
  async #offerRelay() {
    const { house, player } = this.visit;
    const state = await player.journal.seat(this.table.id);
    const stall = stalled(state);
    const isWaiting = this.#isBusy && (state?.round?.decision || state?.round?.cards.length === 0);
    if (isWaiting && relayLine(stall)) this.view.interrupt(stopView(house, player, stall));
  }

  /** Lays out what the seat now holds. @param {boolean} isAnimated */
  async #stage(isAnimated) {
    const { state, otherEntries, notices } = this.seat;
    const scene = sceneOf(this.table.rules, state, this.purse.currency);
    const isNew = narrate(scene) !== narrate(this.scene);
    await this.view.stage(scene, state, isAnimated && isNew);
    if (this.visit.signal.aborted) return;
    this.scene = scene;
    this.purse.choose(scene.currency ?? this.purse.currency, true);
    if (isNew && scene.phase !== "betting") {
      this.layout.reset(this.layout.repeat(scene.bets, 1n));
      this.view.betField.forgetTyping();
    }
    if (isNew) this.view.controls.raiseAmount.value = scene.reserved ?? scene.bets.ante ?? "";
    this.#message ||= [...notices.splice(0), ledgerNews(otherEntries.splice(0))].join(" ").trim();
    if (isNew && scene.phase === "ended") this.#message ||= await reminderToSave();
    this.#render();
  }

  /** @param {boolean} hadFocus */
  async #settle(hadFocus) {
    const { house, player, signal } = this.visit;
    this.purse.isPaused = false;
    await this.purse.refresh();
    if (this.purse.isDisputed) await this.seat.refresh();
    if (signal.aborted) return;
    const { stop } = this.seat;
    this.#isBusy = false;
    this.#lockCurrency();
    this.#render();
    this.view.settle(stop && stopView(house, player, stop, () => this.#goOn()), hadFocus);
    if (this.#isLeaving && this.scene.phase !== "deciding" && !stop)
      setTimeout(() => this.#isLeaving && this.exit(), LAST_LOOK_MS);
    if (this.#isBehind) this.#follow();
  }

  #lockCurrency() {
    const isInPlay = this.scene.phase === "deciding" || this.scene.phase === "sealed";
    this.purse.choose(this.purse.currency, isInPlay || this.#isBusy || this.#auto !== null);
  }

  get #decimals() {
    return this.visit.house.decimals.get(this.layout.currency) ?? 0;
  }

  get #isClosed() {
    return this.visit.house.closed.includes(this.table.id);
  }

  /** Why nothing at all can be done, or `null`. */
  get #hold() {
    if (this.#auto) return "Stop auto-play first.";
    if (this.#isBusy) return "Wait for the dealer.";
    if (this.seat.stop) return "Play has stopped at this table.";
    if (this.seat.state === null) return "You have no seat here. Reload to try again.";
    return this.scene.phase === "sealed" ? "A sealed bet is waiting." : null;
  }

  get #whileBetting() {
    const { scene, seat, purse, view } = this;
    const facts = { scene, state: seat.state, available: purse.available, typo: view.betField.typo };
    return whileBetting(this.layout, { ...facts, isClosed: this.#isClosed });
  }

  get #objections() {
    if (this.#hold) return toEverything(this.#hold);
    if (this.scene.phase !== "deciding") return this.#whileBetting;
    const typed = this.view.controls.raiseAmount.value;
    const raise = { typed, decimals: this.#decimals, available: this.purse.available };
    return whileDeciding(this.scene, this.table.rules.game === "red-dog" ? raise : null);
  }

  /** @param {string} name */
  #objectionToSpot(name) {
    if (this.#hold) return this.#hold;
    return this.scene.phase === "deciding" ? "Finish this hand first." : this.layout.objectionToSpot(name);
  }

  #render() {
    const { scene, layout } = this;
    const objections = this.#objections;
    const asked = this.#asked?.();
    const isAdvised = isOn("bestPlay") && scene.phase === "deciding" && !this.#hold;
    const leaving = this.#isLeaving ? "You will leave for the lobby when this round ends." : "";
    this.view.show({
      scene,
      layout,
      objections,
      objectionToSpot: (name) => this.#objectionToSpot(name),
      phase: this.#isBusy ? "busy" : this.seat.stop ? "stopped" : this.#auto ? "auto" : scene.phase,
      panel: this.#auto ? "auto" : scene.phase === "deciding" ? "deciding" : "betting",
      isHeld: this.#hold !== null,
      advice: isAdvised ? bestPlay(this.table.rules, scene, this.purse.available) : null,
      reasons: asked ? [asked] : objections.foremost,
      notes: this.#auto
        ? [this.#auto.status]
        : [this.#message, this.seat.state?.round?.notice ?? "", leaving],
    });
  }
}
