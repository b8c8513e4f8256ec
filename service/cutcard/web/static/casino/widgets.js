/** Buttons, fields, forms and dialogs that the pages share. */

import { NoAnswer, Refusal } from "../play/api.js";
import { parseChange } from "../play/ledger.js";
import { PhraseError } from "../play/phrase.js";
import { breakable, element } from "../ui/dom.js";
import { sentence } from "../ui/steps.js";
import { Mistake, money, withLocalTimes } from "./words.js";

/** @import { Attributes, Child } from "../ui/dom.js" */
/** @typedef {{inDollars: (units: bigint, currency: string) => string}} Valuer */

/** The API words these for programmers. */
const ABOUT_THE_KEY = new Map([
  ["signature-required", "This account has a recovery phrase. Enter it on the Account page first."],
  ["unauthorized", "The house does not know this key. Check that you copied all of it."],
  ["forbidden", "This key is not allowed to do that. Sign in with a player's key that is."],
]);

/** @param {Child} label @param {(event: MouseEvent) => unknown} onClick @param {Attributes} [attributes] */
export function button(label, onClick, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", onClick);
  return made;
}

/** @param {string} label @param {string} href */
export function linkButton(label, href) {
  return element("a", { href, class: "button" }, label);
}

/** The button, and the place where it says how that went. @param {string} label @param {string} text */
export function copyButton(label, text) {
  const outcome = element("span", { class: "good", role: "status" });
  const copy = async () => {
    outcome.textContent = await navigator.clipboard.writeText(text).then(
      () => "Copied.",
      () => "Select it, and copy it by hand.",
    );
  };
  return [button(label, copy), outcome];
}

/** @param {string} label @param {HTMLInputElement} checkbox */
export function tick(label, checkbox) {
  return element("label", { class: "tick" }, checkbox, label);
}

/** @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  return element("label", { class: "field" }, element("span", {}, label), control);
}

/** @param {[value: string, label: string][]} options @param {string} [chosen] */
export function choice(options, chosen) {
  const made = element("select", {}, ...options.map(([value, label]) => element("option", { value }, label)));
  if (chosen !== undefined) made.value = chosen;
  return made;
}

/** @param {Map<string, number>} decimals @param {string} [chosen] */
export function currencyChoice(decimals, chosen) {
  return choice(
    [...decimals.keys()].map((code) => [code, code]),
    chosen,
  );
}

/** @param {string} title @param {Child[]} children */
export function panel(title, ...children) {
  return element("section", { class: "panel", "aria-label": title }, element("h2", {}, title), ...children);
}

/** @param {string} text */
export function note(text) {
  return element("p", { class: "muted" }, text);
}

/** A command to copy. Its lines break between words only, never at a flag's hyphen. @param {string} text */
export function command(text) {
  const words = text.split(" ").flatMap((word, index) => [index > 0 && " ", element("span", {}, word)]);
  return element("pre", { class: "command quotable" }, ...words);
}

/** Nothing, where there is no text. @param {string | false | null} [text] */
export function warning(text) {
  return text ? element("p", { class: "warn" }, text) : null;
}

/** Text with its details on smaller lines below, which leaves a phone room. @param {string} text @param {Child[]} details */
export function twoLines(text, ...details) {
  const lines = details.map((detail) => detail && element("small", {}, ...breakable(detail)));
  return element("span", { class: "two-lines" }, ...breakable(text), ...lines);
}

/** Such as an address or a transaction's id. @param {string} label @param {string} text */
export function labelledCode(label, text) {
  return element("span", {}, `${label} `, element("code", { class: "quotable" }, text));
}

/** Coins above their worth today, where there is a rate. @param {Valuer} valuer @param {bigint | string} amount @param {string} currency */
export function valued(valuer, amount, currency, { signed = false } = {}) {
  const units = typeof amount === "string" ? parseChange(amount) : amount;
  return twoLines(money(units, currency, { signed }), units !== 0n && valuer.inDollars(units, currency));
}

/** In a player's words and local time. Rethrows what is not the player's to put right. @param {unknown} error */
export function explain(error) {
  if (error instanceof PhraseError) return error.message;
  if (error instanceof DOMException && error.name === "NotSupportedError")
    return "This browser is too old to sign your bets. Update it, or use another.";
  if (!(error instanceof Refusal || error instanceof Mistake || error instanceof NoAnswer)) throw error;
  const plain = error instanceof Refusal && ABOUT_THE_KEY.get(error.code);
  return plain || sentence(withLocalTimes(error.message).replace(/\.$/, ""));
}

/**
 * A form that is sent once at a time. `submit` gives what to say afterwards, and may name what to say meanwhile.
 * @param {string} label @param {Child[]} fields @param {(meanwhile: (text: string) => void) => Promise<string>} submit
 */
export function form(label, fields, submit) {
  const send = element("button", { class: "primary" }, label);
  const outcome = element("p", { role: "status" });
  const made = element("form", { class: "form", autocomplete: "off" }, ...fields, send, outcome);
  const say = (/** @type {string} */ text, tone = "warn meanwhile") => {
    [outcome.textContent, outcome.className] = [text, tone];
  };
  made.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (send.ariaDisabled === "true") return;
    send.ariaDisabled = "true";
    outcome.textContent = "";
    try {
      say(await submit(say), "good");
    } catch (error) {
      say(explain(error), "bad");
    } finally {
      send.ariaDisabled = null;
    }
  });
  return made;
}

/** Names one request to move money, so that sending it again is safe. */
export function newReference() {
  return `web-${crypto.randomUUID()}`;
}

/** @param {string} title @param {Child[]} children */
export function showDialog(title, ...children) {
  const dialog = element("dialog", { class: "panel", "aria-label": title });
  const close = button("Close", () => dialog.close(), { class: "quiet" });
  dialog.append(element("header", {}, element("h2", {}, title), close), element("div", {}, ...children));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Asks before an act that cannot be undone. @param {string} title @param {string} text @param {string} label @param {Child} [more] @returns {Promise<boolean>} */
export function confirmed(title, text, label, more = null) {
  const yes = button(label, () => dialog.close("yes"), { class: "primary" });
  const dialog = showDialog(title, element("p", {}, text), more, yes);
  dialog.classList.add("narrow");
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")),
  );
}
