/** A new account, by open sign-up or by invitation, and a new phrase in place of a lost one. */

import { Refusal } from "../../play/api.js";
import { readPhrase } from "../../play/phrase.js";
import { element } from "../../ui/dom.js";
import { newPhraseAt, signUp } from "../enrolment.js";
import { preference } from "../preferences.js";
import { field, form, linkButton, note, panel, tick } from "../widgets.js";
import { Mistake, when } from "../words.js";
import { refusePlaySecret, savingSteps, showStep } from "./phrase.js";

/** @import { Secrets } from "../../play/secrets.js" */
/** @import { Application, KeyChange } from "../enrolment.js" */
/** @import { House } from "../house.js" */

export const STAY = "Stay signed in on this device";
const DEAD_LINK =
  "This link has been used, has expired, or was not copied whole. If you used it, sign in with your 12 words. If not, ask the house for a new one.";

/** What a visitor with no account can do here. @param {House} house */
export function newcomerPanel(house) {
  if (house.joinsAtOnce) return demoPanel(house);
  const { open, url } = house.signUpRules;
  if (open) {
    const text = "You need no email or password. You get 12 words to keep, and they are your way in.";
    return panel("New here", note(text), linkButton("Create an account", "#/sign-up"));
  }
  const referrer = preference(`referrer.${house.id}`);
  return panel(
    "New here",
    note(
      url
        ? "Accounts are opened on the house's own site, which then gives you a link back to here."
        : "Accounts are by invitation. Ask the house for a link.",
    ),
    referrer !== null &&
      element("p", {}, "Your friend's referral code is ", element("code", {}, referrer), "."),
    url !== null && linkButton(`Join at ${new URL(url).host}`, url),
  );
}

/** @param {House} house */
export function signUpPage(house) {
  return [house.signUpRules.open ? applicationSteps(house) : newcomerPanel(house)];
}

/** The link is tried first, so that nobody writes down a phrase in vain. @param {House} house @param {string} linked */
export async function invitationPage(house, linked) {
  // A link that ends a sentence is often copied with its full stop.
  const invitation = linked.replace(/[^\w-].*/, "");
  const found = await house.api.post("invitations/check", { invitation }).catch((error) => {
    if (!(error instanceof Refusal && ["not-found", "invalid-request"].includes(error.code))) throw error;
  });
  if (!found)
    return [panel("This link does not work", note(DEAD_LINK), linkButton("Go to sign-in", "#/sign-in"))];
  if (found.replaces_keys) return [replacementSteps(house, invitation)];
  if (!house.player) return [applicationSteps(house, invitation)];
  const text = "Sign out first, and then open the link again. It has not been used up.";
  return [panel("You are already signed in", note(text), linkButton("Go to Account", "#/account"))];
}

/** Play money is worth no delay, so the phrase is kept to be saved later. @param {House} house @param {string | null} name */
export async function joinAtOnce(house, name) {
  const { phrase, secrets } = await newPhraseAt(house);
  const { session } = await signUp(house, secrets, { name });
  house.enter({ ...session, unsavedPhrase: phrase }, true);
}

/** @param {House} house */
function demoPanel(house) {
  const name = element("input", { maxlength: 100 });
  const submit = async () => {
    await joinAtOnce(house, await nameIn(name));
    return "";
  };
  return panel(
    "New here",
    note("This is a demo house: you get play money in every currency."),
    form("Start playing", [field("Name (optional)", name)], submit),
  );
}

/** The house hears nothing until the phrase is saved. @param {House} house @param {string} [invitation] */
function applicationSteps(house, invitation) {
  const { terms } = house.signUpRules;
  const name = element("input", { maxlength: 100 });
  const stay = element("input", { type: "checkbox" });
  const next = async () => {
    const application = { name: await nameIn(name), terms: terms?.hash, invitation };
    const { phrase, secrets } = await newPhraseAt(house);
    const finish = async () => {
      const { session } = await apply(house, secrets, application);
      history.replaceState(null, "", "#/");
      house.enter(session, stay.checked);
    };
    showStep(node, savingSteps(phrase, "Create my account", finish));
    return "";
  };
  const fields = [
    // The operator has already named an invited player's account.
    invitation === undefined && field("Name (optional)", name),
    ...(terms ? termsFields(terms.text) : []),
    tick(STAY, stay),
  ];
  const text = "Next you get 12 words, which take the place of a password. Have somewhere safe to keep them.";
  const first = panel("Before you start", note(text), form("Show my 12 words", fields, next));
  const node = element("div", { class: "joining" }, first);
  return node;
}

/** @param {string} text */
function termsFields(text) {
  return [
    element("div", { class: "terms", role: "group", "aria-label": "The house's terms", tabindex: 0 }, text),
    tick("I accept these terms", element("input", { type: "checkbox", required: "" })),
  ];
}

/** @param {House} house @param {string} invitation */
function replacementSteps(house, invitation) {
  const next = async () => {
    const { phrase, secrets } = await newPhraseAt(house);
    const finish = async () => {
      const { change } = await apply(house, secrets, { invitation });
      history.replaceState(null, "", "#/sign-in");
      if (change) showStep(node, waitingPanel(change));
    };
    showStep(node, savingSteps(phrase, "Replace my phrase", finish));
    return "";
  };
  const text =
    "This link gives your account a new recovery phrase, which starts to work 72 hours after you finish here. Your balance and history stay. Until then nobody can withdraw, and the old phrase can stop the change.";
  const first = panel("Replace a lost phrase", note(text), form("Show my 12 words", [], next));
  const node = element("div", { class: "joining" }, first);
  return node;
}

/** @param {KeyChange} change */
function waitingPanel({ effective }) {
  return panel(
    "Your new phrase is waiting",
    element("p", {}, `Come back after ${when(effective)}, and sign in with your new 12 words.`),
    note("A device that is still signed in will warn of the change. Do not stop it there."),
  );
}

/** @param {House} house @param {Secrets} secrets @param {Application} application */
async function apply(house, secrets, application) {
  return signUp(house, secrets, application).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === "not-found") throw new Mistake(DEAD_LINK);
    if (error.code === "forbidden") throw new Mistake("The house has just closed sign-up. Reload this page.");
    if (error.member !== "terms") throw error;
    throw new Mistake("The house has just changed its terms. Reload, and start again with new words.");
  });
}

/** A phrase that was pasted into the wrong field must not go to the house. @param {HTMLInputElement} input */
async function nameIn(input) {
  refusePlaySecret(input.value);
  const isPhrase = await readPhrase(input.value).then(Boolean, () => false);
  if (isPhrase) throw new Mistake("That is a recovery phrase, not a name. Use it to sign in.");
  return input.value.trim() || null;
}
