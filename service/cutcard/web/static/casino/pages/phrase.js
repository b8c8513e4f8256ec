/** Showing a recovery phrase, checking that it was saved, and taking one that is typed. */

import { download, element } from "../../ui/dom.js";
import { button, copyButton, field, form, note, panel } from "../widgets.js";
import { Mistake } from "../words.js";

const WORDS_CHECKED = 3;
/**
 * Spell checkers, writing aids and page translators may send text to their makers, and autofill and password
 * managers would keep it. A password field is no way out, since browsers offer to save and sync those.
 */
const PRIVATE_FIELD = {
  required: "",
  autocomplete: "off",
  autocapitalize: "off",
  autocorrect: "off",
  spellcheck: "false",
  writingsuggestions: "false",
  translate: "no",
  "data-gramm": "false",
  "data-1p-ignore": "",
  "data-bwignore": "",
  "data-lpignore": "true",
};

/** One that was still on the clipboard must not go to the house. @param {string} typed */
export function refusePlaySecret(typed) {
  if (/ccs_[0-9a-f]{16}/i.test(typed)) throw new Mistake("That is a play secret, which is only for a bot.");
}

export function phraseInput() {
  return element("textarea", { ...PRIVATE_FIELD, rows: 3 });
}

/**
 * Shows the phrase, then hides it and asks for some of its words. `finish` runs once they are right.
 * @param {string} phrase @param {string} label of the last button @param {() => Promise<void>} finish
 */
export function savingSteps(phrase, label, finish) {
  const words = phrase.split(" ");
  const showWords = () => showStep(node, wordsPanel(words, askForWords));
  const askForWords = () => showStep(node, checkPanel(words, label, finish, showWords));
  const node = element("div", { class: "joining" }, wordsPanel(words, askForWords));
  return node;
}

/** Moves the focus too, so that a screen reader and a phone start from its top. @param {HTMLElement} place @param {HTMLElement} step */
export function showStep(place, step) {
  place.replaceChildren(step);
  step.tabIndex = -1;
  step.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {string[]} words @param {() => void} next */
function wordsPanel(words, next) {
  // The words alone, so that the whole file can be pasted to sign in.
  const numbered = words.map((word, index) => `${index + 1}. ${word}\n`).join("");
  const save = () => download(`recovery-phrase-${location.hostname}.txt`, numbered);
  return panel(
    "Save these 12 words",
    element(
      "p",
      {},
      "They are your recovery phrase, and sign you in on any device. Write them down in order.",
    ),
    element("ol", { class: "phrase", translate: "no" }, ...words.map((word) => element("li", {}, word))),
    element("div", { class: "row" }, button("Download", save), ...copyButton("Copy", words.join(" "))),
    element(
      "ul",
      { class: "cautions" },
      element("li", {}, "Whoever has these words has your money. Type them only at this site."),
      element("li", {}, "The house has no copy, and its staff will never ask for them."),
    ),
    button("I have saved them", next, { class: "primary" }),
  );
}

/** @param {string[]} words @param {string} label @param {() => Promise<void>} finish @param {() => void} back */
function checkPanel(words, label, finish, back) {
  const asked = somePlaces(words.length).map((place) => ({ place, input: element("input", PRIVATE_FIELD) }));
  const submit = async () => {
    for (const { place, input } of asked) {
      const letters = input.value.normalize("NFKC").replace(/\P{L}/gu, "");
      if (letters.toLowerCase() === words[place - 1]) continue;
      input.focus();
      throw new Mistake(`That is not word ${place}. Check your copy, or see the words again.`);
    }
    await finish();
    return "";
  };
  const fields = asked.map(({ place, input }) => field(`Word ${place}`, input));
  return panel(
    "Check your copy",
    note("Type these words from the copy that you saved."),
    form(label, fields, submit),
    element("div", { class: "row" }, button("See the words again", back, { class: "quiet" })),
  );
}

/** Counted from 1, and in order. @param {number} count */
function somePlaces(count) {
  /** @type {Set<number>} */
  const places = new Set();
  while (places.size < WORDS_CHECKED) places.add(1 + Math.floor(Math.random() * count));
  return [...places].sort((one, other) => one - other);
}
