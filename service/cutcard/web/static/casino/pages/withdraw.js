/** The form for a withdrawal, which checks the amount and the address as they are typed. */

import { formatAmount, parseAmount } from "../../fair/amount.js";
import { withdrawalKey } from "../../play/secrets.js";
import { element, facts } from "../../ui/dom.js";
import { publicKeys, readSigningKeys } from "../enrolment.js";
import { readTypedAmount } from "../typed-amount.js";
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
import { Mistake, money, networkName, when } from "../words.js";
import { follow } from "./following.js";
import { PHRASE_NEEDED } from "./own-phrase.js";
import { refusePlaySecret } from "./phrase.js";
import { restriction } from "./standing.js";

/** @import { SigningKeys } from "../enrolment.js" */
/** @import { Player } from "../house.js" */
/** @import { Visit } from "../router.js" */
/** @import { Account } from "./standing.js" */

const TYPING_PAUSE_MS = 300;
// The player signs for the fee, so the house can keep no more than the confirmation shows.
const FEE = "0";
const UNSENT = "Not requested yet. Keep this page open until the house answers.";

/** @param {Visit} visit */
export async function withdrawPanel(visit) {
  const { player } = visit;
  const request = new WithdrawalForm(visit);
  const { node } = await follow(
    visit,
    () => Promise.all([player.api.get("me"), readSigningKeys(player)]),
    ([account, keys]) => [warning(obstacle(player, account, keys)) ?? request.node],
  );
  return panel("Withdraw", visit.house.isDemo && note("This is play money, so nothing is ever sent."), node);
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
    ];
    this.node = form("Withdraw", fields, (meanwhile) => this.#submit(meanwhile));
    const showBoth = () => [this.#showAmount(), this.#showAddress()];
    this.#currency.addEventListener("change", showBoth);
    this.#amount.addEventListener("input", () => this.#showAmount());
    this.#address.addEventListener("input", () => this.#showAddress());
    player.purse.addEventListener("change", () => this.#showAmount(), { signal });
    showBoth();
  }

  get #terms() {
    return this.#visit.house.currency(this.#currency.value);
  }

  get #most() {
    const balance = this.#visit.player.purse.balances[this.#currency.value];
    return parseAmount(balance?.available ?? "0") + parseAmount(balance?.withdraw_only ?? "0");
  }

  /** Throws a `Mistake` unless it can be withdrawn. */
  #readAmount() {
    const { code, decimals, least_withdrawal: least } = this.#terms;
    const units = readTypedAmount(this.#amount.value, decimals);
    if (units === 0n) throw new Mistake("Type an amount above zero.");
    if (units < parseAmount(least)) throw new Mistake(`The least withdrawal is ${money(least, code)}.`);
    if (units > this.#most) throw new Mistake(`You can withdraw at most ${money(this.#most, code)}.`);
    return units;
  }

  #showAmount() {
    const { code, least_withdrawal: least } = this.#terms;
    const span = `${least === "0" ? "Up" : `From ${money(least)} up`} to ${money(this.#most, code)}.`;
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

  /** Only the house knows every form and checksum, so it is asked once the typing pauses. */
  #showAddress() {
    const { code, networks } = this.#terms;
    clearTimeout(this.#pause);
    this.#addressLine.show(`${code} is sent on ${networks.map(networkName).join(" or ")}.`);
    if (this.#address.value.trim() === "") return;
    const ask = async () => {
      const [text, tone] = await this.#networkOf({
        currency: code,
        address: this.#address.value.trim(),
      }).then(
        (network) => [`✓ An address on ${network}.`, "good"],
        (error) => [explain(error), "bad"],
      );
      if (pause === this.#pause) this.#addressLine.show(text ?? "", tone);
    };
    const pause = setTimeout(ask, TYPING_PAUSE_MS);
    this.#pause = pause;
  }

  /** Throws the refusal that a withdrawal would get. @param {{currency: string, address: string, amount?: string}} body */
  async #networkOf(body) {
    // A recovery phrase that was still on the clipboard must not go to the house.
    if (/\s/.test(body.address)) throw new Mistake("An address has no spaces in it.");
    refusePlaySecret(body.address);
    const { network } = await this.#visit.player.api.send("POST", "withdrawals/check", body, { once: true });
    return networkName(network);
  }

  /** @param {(text: string) => void} meanwhile */
  async #submit(meanwhile) {
    const { api, purse } = this.#visit.player;
    const amount = formatAmount(this.#readAmount());
    const body = { currency: this.#currency.value, amount, address: this.#address.value.trim() };
    const what = `${money(amount, body.currency)} to ${body.address} on ${await this.#networkOf(body)}`;
    const fee = facts([["Fee", money(FEE, body.currency)]]);
    if (!(await confirmed("Withdraw?", `Send ${what}? Once sent, it cannot be called back.`, "Confirm", fee)))
      return "";
    meanwhile(UNSENT);
    await api.post("withdrawals", await this.#signed({ ...body, reference: newReference() }));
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
    const statement = {
      type: "cutcard.withdrawal.v1",
      house: house.id,
      player: player.id,
      ...request,
      fee: FEE,
    };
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
