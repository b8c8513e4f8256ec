/** Signing in, with a recovery phrase or an API key, and the way to a new account. */

import { Api, Refusal } from "../../play/api.js";
import { secretsFrom } from "../../play/secrets.js";
import { element } from "../../ui/dom.js";
import { signIn } from "../enrolment.js";
import { field, form, note, panel, tick } from "../widgets.js";
import { Mistake } from "../words.js";
import { phraseInput } from "./phrase.js";
import { newcomerPanel, STAY } from "./sign-up.js";

/** @import { House } from "../house.js" */

// Nothing else is sent as a key, so a phrase cannot leave by being mistaken for one.
const API_KEY = /^ccp_[\w-]{1,43}$/;
const OTHER_SECRETS = new Map([
  ["ccp_", "That is not an API key. Copy it again, with nothing else."],
  ["cco_", "That is an operator's key. Sign in with a player's key or phrase."],
  ["ccs_", "That is a play secret, which is for a bot. Sign in here with your 12 words."],
]);

/** @param {House} house */
export function signInPage(house) {
  const news = element("p", { class: "warn", role: "status" }, house.takeNews());
  const panels = [signInPanel(house), newcomerPanel(house)];
  return [news, element("div", { class: "columns" }, ...(house.isDemo ? panels.reverse() : panels))];
}

/** @param {House} house */
function signInPanel(house) {
  const secret = phraseInput();
  const stay = element("input", { type: "checkbox" });
  const submit = async () => {
    house.enter(await sessionFor(house, secret.value.trim()), stay.checked);
    return "";
  };
  return panel(
    "Have an account",
    note("Type or paste your 12 words. They never leave this device."),
    form("Sign in", [field("Recovery phrase or API key", secret), tick(STAY, stay)], submit),
    element(
      "details",
      {},
      element("summary", {}, "Lost your phrase?"),
      note(
        "Ask the house's staff. Once they are sure who you are, they send a link that gives you a new phrase. It works after 72 hours, which leaves you time to stop anyone who poses as you.",
      ),
    ),
  );
}

/** @param {House} house @param {string} typed */
async function sessionFor(house, typed) {
  if (API_KEY.test(typed)) {
    const { id } = await new Api(typed).send("GET", "me", undefined, { once: true });
    return { key: typed, player: id };
  }
  const mixUp = OTHER_SECRETS.get(typed.slice(0, 4));
  if (mixUp) throw new Mistake(mixUp);
  return signIn(house, await secretsFrom(typed, house.id)).catch((error) => {
    if (!(error instanceof Refusal && error.code === "not-found")) throw error;
    // The house may add that it is being restored, so the rest of its message stays.
    throw new Mistake(
      error.message.replace("this key.", "this phrase. It may be for another site, or have been replaced."),
    );
  });
}
