/**
 * A browser may erase the journal and the pinned keys by itself: Safari does after seven days without a visit.
 * So the page asks it not to and, where it will not promise, reminds the player to save a copy.
 */

import { preference, savePreference } from "./preferences.js";
import { warning } from "./widgets.js";
import { DAY_MS } from "./words.js";

const REMINDED_AT = "journal-reminded";
let hasAsked = false;

/** Once a visit, and at a bet, because Firefox puts the question to the player. */
export function askToKeepJournal() {
  if (!hasAsked) navigator.storage.persist();
  hasAsked = true;
}

/** For the line under the felt; empty where the journal is safe, or was saved or spoken of within a day. */
export async function reminderToSave() {
  const isDue = Date.now() - Number(preference(REMINDED_AT)) > DAY_MS;
  if (!isDue || (await navigator.storage.persisted())) return "";
  putOffReminder();
  return "This browser may erase your journal. Save it from History.";
}

export function putOffReminder() {
  savePreference(REMINDED_AT, String(Date.now()));
}

export async function erasureWarning() {
  return warning(
    !(await navigator.storage.persisted()) &&
      "This browser has not agreed to keep your journal and the house's key. It may erase them, as Safari does after seven days away. Download both after you play.",
  );
}
