/** News that reaches the player on whichever page they are: a change of phrase, a prize, a suspension, a request that was sent late. */

import { element } from "../ui/dom.js";
import { readSigningKeys } from "./enrolment.js";
import { keepWhatIsShown } from "./pages/following.js";
import { keyChangeWarning } from "./pages/key-change.js";
import { PHRASE_NEEDED } from "./pages/own-phrase.js";
import { restriction } from "./pages/standing.js";
import { preference, savePreference } from "./preferences.js";
import { button, explain, linkButton } from "./widgets.js";
import { counted, money, ordinal, promotionName } from "./words.js";

/** @import { SigningKeys } from "./enrolment.js" */
/** @import { House, Player } from "./house.js" */

const ACCOUNT_EVENTS = ["resync", "player.suspended", "player.reinstated", "player.closed"];
const KEY_EVENTS = ["resync", "signing_keys.registered", "key_change.started", "key_change.stopped"];
const PRIZE_EVENTS = ["resync", "prize.paid"];

/** @param {House} house */
export function mountNotices(house) {
  const tray = element("aside", { class: "notices", "aria-label": "Notices", "aria-live": "polite" });
  document.querySelector("main")?.before(tray);
  const showPlayer = () => {
    tray.replaceChildren();
    if (!house.player) return;
    const place = () => tray.appendChild(element("div"));
    announceKeys(house, house.player, place());
    announcePrizes(house.player, place());
    announceRestriction(house.player, place());
    sendLeftovers(house.player, place());
  };
  house.addEventListener("player", showPlayer);
  showPlayer();
}

/** @param {House} house @param {Player} player @param {HTMLElement} place */
function announceKeys(house, player, place) {
  let announced = "";
  const show = (/** @type {SigningKeys} */ keys) => {
    if (JSON.stringify(keys) === announced) return;
    announced = JSON.stringify(keys);
    place.replaceChildren();
    if (keys.change) place.append(notice(keyChangeWarning(house, player, keys.change), "bad"));
    else if (keys.account && !player.secrets) place.append(notice(phraseNeeded(), "warn"));
  };
  onEvents(player, KEY_EVENTS, "me/signing-keys", show);
  // The warning must show even where a proxy holds the live stream back.
  readSigningKeys(player).then(show, keepWhatIsShown);
}

function phraseNeeded() {
  const link = linkButton("Enter my phrase", "#/account");
  return element("div", { class: "about-phrase" }, element("p", {}, PHRASE_NEEDED), link);
}

/** A prize is announced until it is dismissed, so one that came between visits is too. @param {Player} player @param {HTMLElement} place */
function announcePrizes(player, place) {
  const dismissedUpTo = `prizes-dismissed.${player.id}`;
  onEvents(player, PRIZE_EVENTS, "winnings", ({ prizes }) => {
    const since = preference(dismissedUpTo) ?? "";
    const fresh = prizes.filter((/** @type {{paid: string | null}} */ { paid }) => paid && paid > since);
    if (fresh.length === 0) return place.replaceChildren();
    const [{ amount, currency, place: rank, kind }, ...others] = fresh;
    const more = others.length > 0 ? ` You also won ${counted(others.length, "other prize")}.` : "";
    const text = `You won ${money(amount, currency)} for ${ordinal(rank)} place in the ${promotionName(kind)}.${more}`;
    const newest = fresh.map((/** @type {{paid: string}} */ { paid }) => paid).sort();
    place.replaceChildren(notice(text, "good", () => savePreference(dismissedUpTo, newest.at(-1))));
  });
}

/** @param {Player} player @param {HTMLElement} place */
function announceRestriction(player, place) {
  let announced = "";
  onEvents(player, ACCOUNT_EVENTS, "me", (account) => {
    const text = restriction(account);
    if (text !== announced) place.replaceChildren(text && notice(text, "warn"));
    announced = text;
  });
}

/** @param {Player} player @param {HTMLElement} place */
function sendLeftovers({ outbox }, place) {
  for (const request of outbox.unsent) {
    const subject = `The ${request.what} that you asked for earlier`;
    outbox.send(request).then(
      () => place.append(notice(`${subject} is now saved.`, "good")),
      (error) => place.append(notice(`${subject} was not saved. ${explain(error)}`, "bad")),
    );
  }
}

/** Reads `path` after each of these live events. @param {Player} player @param {string[]} types @param {string} path @param {(reply: any) => void} show */
function onEvents({ api }, types, path, show) {
  for (const type of types) api.addEventListener(type, () => api.get(path).then(show, keepWhatIsShown));
}

/** @param {string | HTMLElement} content @param {string} tone @param {() => void} [onDismiss] */
function notice(content, tone, onDismiss) {
  const dismiss = () => {
    made.remove();
    onDismiss?.();
  };
  const made = element(
    "div",
    { class: `notice ${tone}` },
    typeof content === "string" ? element("p", {}, content) : content,
    button("Dismiss", dismiss, { class: "quiet" }),
  );
  return made;
}
