/** Who is signed in, their phrase, a bot's secret, and the way out. */

import { playKey } from "../../play/secrets.js";
import { element, facts } from "../../ui/dom.js";
import { readSigningKeys } from "../enrolment.js";
import { button, confirmed, copyButton, note, panel, showDialog, warning } from "../widgets.js";
import { until } from "../words.js";
import { follow } from "./following.js";
import { keyChangeWarning } from "./key-change.js";
import { phrasePanel } from "./own-phrase.js";
import { restriction } from "./standing.js";

/** @import { SigningKeys } from "../enrolment.js" */
/** @import { House, Player } from "../house.js" */
/** @import { Visit } from "../router.js" */
/** @import { Account } from "./standing.js" */

/** @param {Visit} visit */
export async function accountPage(visit) {
  const { house, player } = visit;
  const [you, phrase] = await Promise.all([
    follow(
      visit,
      () => player.api.get("me"),
      (/** @type {Account} */ account) => [youPanel(house, player, account)],
    ),
    follow(
      visit,
      () => readSigningKeys(player),
      (/** @type {SigningKeys} */ keys) => [
        keys.change && panel("Warning", keyChangeWarning(house, player, keys.change)),
        phrasePanel(visit, keys),
      ],
    ),
  ]);
  phrase.node.id = "own-phrase";
  return [
    phrase.node,
    you.node,
    ...(player.secrets ? [await playKeyPanel(player.secrets.play), botPanel(player.secrets.play)] : []),
  ];
}

/** @param {House} house @param {Player} player @param {Account} account */
function youPanel(house, player, account) {
  const key = element("code", { translate: "no" }, player.key);
  return panel(
    "You",
    facts([
      ["Name", element("bdi", {}, account.name ?? "None given")],
      ["Account", stateText(account)],
      ["Player", element("code", {}, player.id)],
      ["House", element("code", {}, house.id)],
      !player.secrets && ["API key", element("details", {}, element("summary", {}, "Show"), key)],
    ]),
    !player.secrets && note("The key signs you in on another device. Keep it to yourself."),
    button("Sign out", () => signOut(house, player)),
  );
}

/** @param {House} house @param {Player} player */
async function signOut(house, player) {
  const wayBack = player.secrets ? "your 12 words" : "your API key";
  const text = `This signs out every tab of this browser. You will need ${wayBack} to get back in. The journal stays here.`;
  const loss =
    house.unsavedPhrase && "You have not saved your words, so you would lose this account for good.";
  if (await confirmed("Sign out?", text, "Sign out", warning(loss))) house.signOut();
}

/** Worked out here, since the house's word for it would prove nothing. @param {string} playSecret */
async function playKeyPanel(playSecret) {
  const { hex } = await playKey(playSecret);
  return panel(
    "Play key",
    note("Give this to the verifier, and it checks that every signed round is yours. It is safe to share."),
    element("pre", { class: "quotable" }, hex),
    element("div", { class: "row" }, ...copyButton("Copy play key", hex)),
  );
}

/** @param {string} playSecret */
function botPanel(playSecret) {
  const show = () =>
    showDialog(
      "Your play secret",
      warning("Whoever has this can bet all your money, until the house replaces your phrase."),
      element("pre", { class: "quotable", translate: "no" }, playSecret),
      element("div", { class: "row" }, ...copyButton("Copy", playSecret)),
    ).classList.add("narrow");
  return panel(
    "For a bot",
    note(
      "Give a program your play secret, never your 12 words. With it, a bot can play but cannot withdraw.",
    ),
    button("Show play secret", show),
  );
}

/** @param {Account} account */
function stateText(account) {
  const { cool_off_until: coolOff, self_exclusion_until: exclusion } = account;
  const barred = exclusion ? `Self-excluded ${until(exclusion)}` : coolOff && `On a break ${until(coolOff)}`;
  return restriction(account) || barred || "Active";
}
