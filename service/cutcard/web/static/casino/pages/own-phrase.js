/** A signed-in player's recovery phrase: taking one up, saving a demo's, and entering one that this browser lacks. */

import { Refusal } from "../../play/api.js";
import { secretsFrom } from "../../play/secrets.js";
import { element } from "../../ui/dom.js";
import { newPhraseAt, publicKeys, readSigningKeys } from "../enrolment.js";
import { field, form, linkButton, note, panel, warning } from "../widgets.js";
import { Mistake, tableName } from "../words.js";
import { phraseInput, savingSteps } from "./phrase.js";

/** @import { Secrets } from "../../play/secrets.js" */
/** @import { PublicKeys, SigningKeys } from "../enrolment.js" */
/** @import { House, Player } from "../house.js" */
/** @import { Visit } from "../router.js" */

export const PHRASE_NEEDED =
  "This account has a recovery phrase. Enter it to play or withdraw on this device.";
export const UNSAVED =
  "Your recovery phrase is not saved yet. Without it, this account lives only in this browser.";
const TITLE = "Recovery phrase";
const OBSTACLES = new Map([
  ["round-open", "You have a round to finish first. Keep this page open, finish the round, and try again."],
  ["conflict", "This account has just been given another phrase, so these words are of no use."],
]);

/** For the account's page. @param {Visit} visit @param {SigningKeys} keys */
export function phrasePanel({ house, player }, { account }) {
  if (house.unsavedPhrase) return panel(TITLE, warning(UNSAVED), linkButton("Save my phrase", "#/phrase"));
  if (player.secrets) {
    const text =
      "Your 12 words sign you in on any device. This browser does not keep the words, so it cannot show them again. If you have lost them, stay signed in and ask the house's staff for a new phrase.";
    return panel(TITLE, note(text));
  }
  if (account) return panel(TITLE, warning(PHRASE_NEEDED), unlockForm(house, account.statement));
  return panel(
    TITLE,
    element(
      "p",
      {},
      "With a phrase of 12 words, your device signs each bet, decision and withdrawal, so the house cannot make one up or change it.",
    ),
    note(
      "This cannot be undone. Afterwards an API key alone can no longer bet or withdraw, and a bot needs your play secret.",
    ),
    linkButton("Set up a phrase", "#/phrase"),
  );
}

/** @param {Visit} visit */
export async function phrasePage(visit) {
  const { house, player } = visit;
  const { unsavedPhrase } = house;
  if (unsavedPhrase) {
    const forget = async () => {
      house.amendSession({ unsavedPhrase: undefined });
      location.replace("#/account");
    };
    return [savingSteps(unsavedPhrase, "Finish", forget)];
  }
  const keys = await readSigningKeys(player);
  if (keys.account || player.secrets) return [phrasePanel(visit, keys)];
  const obstacle = await obstacleToTakingUp(player);
  if (obstacle) return [obstacle];
  const { phrase, secrets } = await newPhraseAt(house);
  return [savingSteps(phrase, "Use this phrase", () => takeUp(visit, secrets))];
}

/** Asked first, so that nobody writes down a phrase in vain. @param {Player} player */
async function obstacleToTakingUp({ api }) {
  const [{ key }, { rounds }] = await Promise.all([api.get("me"), api.get("rounds")]);
  if (!key.scopes.includes("withdraw"))
    return panel(TITLE, warning("Only an API key that may withdraw can set up a phrase. Sign in with one."));
  const unfinished = rounds.find((/** @type {{actions: string[]}} */ { actions }) => actions.length > 0);
  if (!unfinished) return null;
  const toTable = linkButton(`Go to ${tableName(unfinished.table)}`, `#/table/${unfinished.table}`);
  return panel(TITLE, warning("Finish your round first."), toTable);
}

/** @param {Visit} visit @param {Secrets} secrets */
async function takeUp({ house, player }, secrets) {
  await player.api.post("me/signing-keys", await publicKeys(secrets)).catch((error) => {
    const obstacle = error instanceof Refusal && OBSTACLES.get(error.code);
    throw obstacle ? new Mistake(obstacle) : error;
  });
  if (house.player !== player) return;
  history.replaceState(null, "", "#/account");
  house.amendSession({ secrets });
}

/** @param {House} house @param {PublicKeys} registered */
function unlockForm(house, registered) {
  const phrase = phraseInput();
  const submit = async () => {
    const secrets = await secretsFrom(phrase.value, house.id);
    if ((await publicKeys(secrets)).play_key !== registered.play_key)
      throw new Mistake("That is not this account's phrase.");
    house.amendSession({ secrets });
    return "";
  };
  return form("Use this phrase", [field("Your 12 words", phrase)], submit);
}
