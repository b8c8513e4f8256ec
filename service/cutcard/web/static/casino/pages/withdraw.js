/** The form for a withdrawal, which checks the amount and the address, and shows the fee, as they are typed. */

import { formatAmount, parseAmount } from "../../fair/amount.js";
import { withdrawalKey } from "../../play/secrets.js";
import { element, facts } from "../../ui/dom.js";
import { publicKeys, readSigningKeys } from "../enrolment.js";
import { readTypedAmount, smallest } from "../typed-amount.js";
import {
  button,
  confirmed,
  currencyChoice,
  explain,
  field,
  form,
  newReference,
  note,
  panel,
  warning,
} from "../widgets.js";
import { Mistake, money, when } from "../words.js";
import { follow } from "./following.js";
import { PHRASE_NEEDED } from "./own-phrase.js";
import { refusePlaySecret } from "./phrase.js";
import { restriction } from "./standing.js";

/** @import { SigningKeys } from "../enrolment.js" */
/** @import { Player } from "../house.js" */
/** @import { Visit } from "../router.js" */
/** @import { Account } from "./standing.js" */

const TYPING_PAUSE_MS = 300;
const UNSENT = "Not requested yet. Keep this page open until the house answers.";

/** @param {Visit} visit */
export async function withdrawPanel(visit) {
  const { house, player } = visit;
  const request = new WithdrawalForm(visit);
  const { node } = await follow(
    visit,
    () => Promise.all([player.api.get("me"), readSigningKeys(player), house.loadCurrencies()]),
    ([account, keys]) => {
      request.showChecks();
      return [warning(obstacle(player, account, keys)) ?? request.node];
    },
  );
  return panel("Withdraw", house.isDemo && note("This is play money, so nothing is ever sent."), node);
}

/** Why the player cannot withdraw just now, if so. @param {Player} player @param {Account} account @param {SigningKeys} keys */
function obstacle({ secrets }, account, keys) {
  if (account.state === "suspended") return restriction(account);
  if (keys.change)
    return `Your recovery phrase is being replaced, so withdrawals wait until ${when(keys.change.effective)}, or until the change is stopped.`;
  return keys.account && !secrets && PHRASE_NEEDED;
}

class WithdrawalForm {
  #visit;
  #currency;
  #amount = element("input", { inputmode: "decimal", required: "" });
  #address = element("input", { required: "", maxlength: 200, spellcheck: "false", autocapitalize: "off" });
  #amountLine = new CheckLine("amount-check", this.#amount);
  #addressLine = new CheckLine("address-check", this.#address);
  #feeLine = element("p", { id: "fee-check", "aria-live": "polite" });
  /** Of the address, once the house has said. @type {string | null} */
  #network = null;
  #pause = 0;

  /** @param {Visit} visit */
  constructor(visit) {
    const { house, player, signal } = visit;
    this.#visit = visit;
    this.#currency = currencyChoice(house.decimals, player.purse.currency);
    const takeAll = () => {
      this.#amount.value = formatAmount(this.#most);
      this.#showAmount();
    };
    const fields = [
      field("Withdrawal coin", this.#currency),
      element("div", { class: "with-button" }, field("Amount", this.#amount), button("Max", takeAll)),
      this.#amountLine.node,
      field("Address", this.#address),
      this.#addressLine.node,
      this.#feeLine,
    ];
    this.node = form("Withdraw", fields, (meanwhile) => this.#submit(meanwhile));
    this.#currency.addEventListener("change", () => this.showChecks());
    this.#amount.addEventListener("input", () => this.#showAmount());
    this.#address.addEventListener("input", () => this.#showAddress());
    player.purse.addEventListener("change", () => this.#showAmount(), { signal });
  }

  showChecks() {
    this.#showAddress();
    this.#showAmount();
  }

  /** The currency's terms on each network that takes withdrawals. */
  get #offered() {
    const { terms } = this.#visit.house.currency(this.#currency.value);
    return Object.entries(terms).filter(([, { withdrawals }]) => withdrawals);
  }

  /** On any network. The house holds the amount to its own network's least before anything is signed. */
  get #least() {
    return smallest(this.#offered.map(([, terms]) => terms.least_withdrawal)) ?? 0n;
  }

  get #most() {
    const balance = this.#visit.player.purse.balances[this.#currency.value];
    return parseAmount(balance?.available ?? "0") + parseAmount(balance?.withdraw_only ?? "0");
  }

  /** Throws a `Mistake` unless it can be withdrawn. */
  #readAmount() {
    const { code, decimals } = this.#visit.house.currency(this.#currency.value);
    const units = readTypedAmount(this.#amount.value, decimals);
    if (units === 0n) throw new Mistake("Type an amount above zero.");
    if (units < this.#least) throw new Mistake(`The least withdrawal is ${money(this.#least, code)}.`);
    if (units > this.#most) throw new Mistake(`You can withdraw at most ${money(this.#most, code)}.`);
    return units;
  }

  #showAmount() {
    const [code, least] = [this.#currency.value, this.#least];
    this.#showFee();
    const span = `${least === 0n ? "Up" : `From ${money(least)} up`} to ${money(this.#most, code)}.`;
    if (this.#amount.value.trim() === "") return this.#amountLine.show(span);
    try {
      const units = this.#readAmount();
      this.#amountLine.show(
        `${money(units, code)} ${this.#visit.player.purse.inDollars(units, code)}`,
        "good",
      );
    } catch (error) {
      this.#amountLine.show(explain(error), "bad");
    }
  }

  #showFee() {
    const code = this.#currency.value;
    const possible = this.#offered.filter(([network]) => [null, network].includes(this.#network));
    const lines = possible.map(([network, terms]) => {
      const fee = `Fee on ${this.#visit.house.networkName(network)}: ${money(terms.fee, code)}.`;
      const payout = this.#payoutAfter(terms.fee);
      return possible.length === 1 && payout > 0n ? `${fee} ${money(payout, code)} will arrive.` : fee;
    });
    const text = possible.some(([, { fee }]) => fee !== "0") ? lines.join(" ") : "";
    if (this.#feeLine.textContent !== text) this.#feeLine.textContent = text;
  }

  /** Nothing, while the amount is wrong. @param {string} fee */
  #payoutAfter(fee) {
    try {
      return this.#readAmount() - parseAmount(fee);
    } catch (error) {
      if (error instanceof Mistake) return 0n;
      throw error;
    }
  }

  /** Only the house knows every form and checksum, so it is asked once the typing pauses. */
  #showAddress() {
    const { house } = this.#visit;
    const currency = this.#currency.value;
    const networks = this.#offered.map(([network]) => house.networkName(network)).join(" or ");
    clearTimeout(this.#pause);
    [this.#pause, this.#network] = [0, null];
    this.#showFee();
    if (!networks)
      return this.#addressLine.show(`Withdrawals of ${currency} are switched off for now.`, "warn");
    this.#addressLine.show(`${currency} is sent on ${networks}.`);
    if (this.#address.value.trim() === "") return;
    const ask = async () => {
      const { network, problem } = await this.#check({ currency, address: this.#address.value.trim() }).catch(
        (error) => ({ problem: explain(error) }),
      );
      if (pause !== this.#pause) return;
      if (problem) return this.#addressLine.show(problem, "bad");
      this.#addressLine.show(`✓ An address on ${house.networkName(network)}.`, "good");
      this.#network = network;
      this.#showFee();
    };
    const pause = setTimeout(ask, TYPING_PAUSE_MS);
    this.#pause = pause;
  }

  /** Gives the network and the fee, or throws the refusal that a withdrawal would get. @param {{currency: string, address: string, amount?: string}} body */
  async #check(body) {
    // A recovery phrase that was still on the clipboard must not go to the house.
    if (/\s/.test(body.address)) throw new Mistake("An address has no spaces in it.");
    refusePlaySecret(body.address);
    return await this.#visit.player.api.send("POST", "withdrawals/check", body, { once: true });
  }

  /** @param {(text: string) => void} meanwhile */
  async #submit(meanwhile) {
    const { api, purse } = this.#visit.player;
    const amount = formatAmount(this.#readAmount());
    const body = { currency: this.#currency.value, amount, address: this.#address.value.trim() };
    const { house } = this.#visit;
    const [{ network, fee }] = await Promise.all([this.#check(body), house.loadCurrencies()]);
    this.#showFee();
    const what = `${money(amount, body.currency)} to ${body.address} on ${house.networkName(network)}`;
    // The player signs for the amount and the fee, so the house can keep no more than these show.
    const sums = facts([
      ["Fee", money(fee, body.currency)],
      ["Will arrive", element("strong", {}, money(parseAmount(amount) - parseAmount(fee), body.currency))],
    ]);
    const question = `Withdraw ${what}? Once sent, it cannot be called back.`;
    if (!(await confirmed("Withdraw?", question, "Confirm", sums))) return "";
    meanwhile(UNSENT);
    await api.post("withdrawals", await this.#signed({ ...body, fee, reference: newReference() }));
    this.#amount.value = "";
    await purse.refresh();
    return `Requested: ${what}.`;
  }

  /** An account without a phrase sends the request as it is. @param {object} request */
  async #signed(request) {
    const { house, player } = this.#visit;
    if (!player.secrets) return request;
    // A restore from a backup may have lost the account's keys.
    const { account } = await readSigningKeys(player);
    if (!account) await player.api.post("me/signing-keys", await publicKeys(player.secrets));
    const key = await withdrawalKey(player.secrets.withdrawal);
    const statement = { type: "cutcard.withdrawal.v1", house: house.id, player: player.id, ...request };
    return { ...request, signed: await key.sign(statement) };
  }
}

/** The line under a field that says what is wrong with it, or right. */
class CheckLine {
  #input;

  /** @param {string} id @param {HTMLInputElement} input */
  constructor(id, input) {
    this.#input = input;
    this.node = element("p", { id, "aria-live": "polite" });
    input.setAttribute("aria-describedby", id);
  }

  /** @param {string} text */
  show(text, tone = "muted") {
    if (this.node.textContent !== text) this.node.textContent = text;
    this.node.className = `check ${tone}`;
    this.#input.ariaInvalid = `${tone === "bad"}`;
  }
}
