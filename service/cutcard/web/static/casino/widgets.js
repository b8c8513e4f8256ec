/** Buttons, fields, forms and dialogs that the pages share. */

import { NoAnswer, Refusal } from "../play/api.js";
import { element } from "../ui/dom.js";
import { sentence } from "../ui/steps.js";
import { Mistake, when } from "./words.js";

/** @import { Attributes, Child } from "../ui/dom.js" */

/** @param {Child} label @param {(event: MouseEvent) => unknown} onClick @param {Attributes} [attributes] */
export function button(label, onClick, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", onClick);
  return made;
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

/** A table cell with its time on a line below, which leaves a phone room for the figures. @param {string} text @param {string} time */
export function dated(text, time) {
  return element("span", { class: "two-lines" }, text, element("small", {}, when(time)));
}

/** Rethrows what is not the player's to put right. @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal || error instanceof Mistake || error instanceof NoAnswer)) throw error;
  return sentence(error.message.replace(/\.$/, ""));
}

/** A form that is sent once at a time. `submit` gives what to say afterwards. @param {string} label @param {Child[]} fields @param {() => Promise<string>} submit */
export function form(label, fields, submit) {
  const send = element("button", { class: "primary" }, label);
  const outcome = element("p", { role: "status" });
  const made = element("form", { class: "form", autocomplete: "off" }, ...fields, send, outcome);
  made.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (send.ariaDisabled === "true") return;
    send.ariaDisabled = "true";
    outcome.textContent = "";
    try {
      [outcome.textContent, outcome.className] = [await submit(), "good"];
    } catch (error) {
      [outcome.textContent, outcome.className] = [explain(error), "bad"];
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

/** Asks before an act that cannot be undone. @param {string} title @param {string} text @param {string} label @returns {Promise<boolean>} */
export function confirmed(title, text, label) {
  const yes = button(label, () => dialog.close("yes"), { class: "primary" });
  const dialog = showDialog(title, element("p", {}, text), yes);
  dialog.classList.add("narrow");
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")),
  );
}
