/** Signing in and out. The key is kept in this tab alone, and goes when the tab closes. */

import { command, field, form, note, panel } from "../casino/widgets.js";
import { Mistake } from "../casino/words.js";
import { Refusal } from "../play/api.js";
import { element } from "../ui/dom.js";
import { Office } from "./office.js";
import { showSheet } from "./router.js";

const SAVED_KEY = "cutcard.office-key";
const UNKNOWN =
  "The house does not know this key. Check that you copied all of it, and that it is not revoked.";
const REFUSALS = new Map([
  ["unauthorized", UNKNOWN],
  ["forbidden", "This is a player's key. The office needs an operator's."],
]);

/** @returns {Promise<Office>} */
export async function signIn() {
  const saved = sessionStorage.getItem(SAVED_KEY);
  if (saved === null) return askForKey();
  try {
    return await openWith(saved);
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    sessionStorage.removeItem(SAVED_KEY);
    return askForKey("Your key no longer works. Sign in with another.");
  }
}

/** The reload leaves nothing of what the key has read. */
export function signOut() {
  sessionStorage.removeItem(SAVED_KEY);
  history.replaceState(null, "", location.pathname);
  location.reload();
}

/** @param {string} secret */
async function openWith(secret) {
  // A header can hold nothing else, and `fetch` would fail as though the house were down.
  if (!/^[ -~]+$/.test(secret)) throw new Mistake(UNKNOWN);
  try {
    return await Office.open(secret);
  } catch (error) {
    const words = error instanceof Refusal && REFUSALS.get(error.code);
    throw words ? new Mistake(words) : error;
  }
}

/** @returns {Promise<Office>} */
function askForKey(reason = "") {
  return new Promise((resolve) => {
    const key = element("input", { type: "password", required: "", autocomplete: "current-password" });
    const submit = async () => {
      const secret = key.value.trim();
      resolve(await openWith(secret));
      sessionStorage.setItem(SAVED_KEY, secret);
      return "";
    };
    const entry = panel(
      "Your key",
      reason && element("p", { class: "warn", role: "alert" }, reason),
      form("Sign in", [field("Operator key", key)], submit),
    );
    const help = panel(
      "No key yet?",
      note("Give each person a key in their own name, so that the log shows who did what. On the server:"),
      command("cutcard api-keys add --name Ann --scope support --scope reports"),
      note("The office shows only what the key's scopes allow, and forgets the key when this tab closes."),
    );
    showSheet("Sign in", element("div", { class: "columns" }, entry, help));
    key.focus();
  });
}
