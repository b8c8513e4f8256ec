/** Plays one bet over and over by the best play, through the same checked steps as a player's own clicks. */

import { element } from "../../ui/dom.js";
import { readTypedAmount } from "../typed-amount.js";
import { field, form, note, showDialog } from "../widgets.js";
import { counted, Mistake, money } from "../words.js";
import { totalOf } from "./layout.js";
import { seconds } from "./refused.js";

/** @import { Bets, Layout } from "./layout.js" */
/** @import { Scene } from "./scene.js" */

/**
 * `risk` is the most that one round can lose. A step gives the scene that it led to, and any wait that the house
 * asked for. `obstacle` says why no round can begin, and `show` that the status has changed.
 * @typedef {{bets: Bets, currency: string, rounds: number, stopLoss: bigint, risk: bigint}} Plan
 * @typedef {{scene: Scene, failure: string, wait: number}} Outcome
 * @typedef {{deal: () => Promise<Outcome>, decide: () => Promise<Outcome>, obstacle: () => string | null, show: () => void}} Steps
 */

const MOST_ROUNDS = 500;
/** Long enough to see each hand, and to press Stop. */
const LOOK_MS = { deciding: 600, ended: 1200 };

/** @param {Layout} layout @param {number} decimals @param {(plan: Plan) => void} start */
export function askForPlan({ bets, currency }, decimals, start) {
  // The Play bet, or a full raise, equals the Ante.
  const risk = totalOf(bets) + (bets.ante ?? 0n);
  const rounds = element("input", { inputmode: "numeric", value: 10 });
  const stopLoss = element("input", { inputmode: "decimal", "aria-required": "true" });
  const submit = async () => {
    const count = /^\s*\d+\s*$/.test(rounds.value) ? Number(rounds.value) : 0;
    if (count < 1 || count > MOST_ROUNDS) throw new Mistake(`Choose from 1 to ${MOST_ROUNDS} rounds.`);
    if (!stopLoss.value.trim()) throw new Mistake("Set a stop-loss: the most that you are willing to lose.");
    const most = readTypedAmount(stopLoss.value, decimals);
    if (most < risk)
      throw new Mistake(`One round can lose ${money(risk, currency)}, so allow at least that.`);
    dialog.close();
    start({ bets, currency, rounds: count, stopLoss: most, risk });
    return "";
  };
  const dialog = showDialog(
    "Auto-play",
    note(
      `Bets ${money(totalOf(bets), currency)} each round and makes the best play. It stops before any round that could take your loss past the stop-loss. The house keeps its edge.`,
    ),
    form("Start", [field("Rounds", rounds), field(`Stop-loss, ${currency}`, stopLoss)], submit),
  );
  dialog.classList.add("narrow", "auto-play-plan");
}

export class AutoPlay {
  #plan;
  #steps;
  #played = 0;
  #net = 0n;
  #paceLeft = 0;
  /** @type {string | null} */
  #stopReason = null;
  #wake = () => {};

  /** @param {Plan} plan @param {Steps} steps */
  constructor(plan, steps) {
    this.#plan = plan;
    this.#steps = steps;
  }

  get status() {
    const pace = this.#paceLeft > 0 ? ` Waiting ${seconds(this.#paceLeft)} to keep the pace.` : "";
    return `Auto-play: ${this.#played} of ${this.#plan.rounds} played, ${this.#result}.${pace}`;
  }

  /** No further step begins. A hand that is on the felt is left to the player. */
  stop(reason = "") {
    this.#stopReason ??= reason;
    this.#wake();
  }

  /** Gives what to tell the player at the end. */
  async run() {
    const { rounds, risk, stopLoss } = this.#plan;
    while (this.#stopReason === null) {
      const obstacle = this.#steps.obstacle();
      if (obstacle) this.stop(obstacle);
      else await this.#playRound();
      if (this.#played === rounds) this.stop();
      if (risk - this.#net > stopLoss) this.stop("Another round could pass your stop-loss.");
      await this.#pause(LOOK_MS.ended);
    }
    return `${this.#stopReason} Auto-play ended after ${counted(this.#played, "round")}, ${this.#result}.`.trim();
  }

  get #result() {
    const amount = money(this.#net < 0n ? -this.#net : this.#net, this.#plan.currency);
    return this.#net === 0n ? "even" : `${this.#net > 0n ? "up" : "down"} ${amount}`;
  }

  async #playRound() {
    let outcome = await this.#steps.deal();
    if (outcome.wait > 0) {
      this.#paceLeft = outcome.wait;
      this.#steps.show();
      await this.#pause(outcome.wait - LOOK_MS.ended);
      return;
    }
    this.#paceLeft = 0;
    if (!outcome.failure && outcome.scene.phase === "deciding") {
      this.#steps.show();
      await this.#pause(LOOK_MS.deciding);
      if (this.#stopReason !== null) return;
      outcome = await this.#steps.decide();
    }
    if (outcome.failure || outcome.scene.phase !== "ended") return this.stop(outcome.failure);
    this.#played += 1;
    this.#net += outcome.scene.net;
    this.#steps.show();
  }

  /** Cut short by `stop`. @param {number} milliseconds */
  async #pause(milliseconds) {
    if (this.#stopReason !== null) return;
    await new Promise((resolve) => {
      this.#wake = () => resolve(null);
      setTimeout(resolve, milliseconds);
    });
  }
}
