/** Who is signed in, their key, and the way out. */

import { element, facts } from "../../ui/dom.js";
import { button, confirmed, note, panel } from "../widgets.js";
import { until } from "../words.js";
import { follow } from "./following.js";
import { restriction } from "./standing.js";

/** @import { Visit } from "../router.js" */
/** @import { Account } from "./standing.js" */

/** @param {Visit} visit */
export async function accountPage(visit) {
  const { house, player } = visit;
  const key = element("details", {}, element("summary", {}, "Show"), element("code", {}, player.key));
  const signOut = async () => {
    const text =
      "This signs out every tab of this browser. Your API key is the only way back in, so keep a copy. The journal stays here.";
    if (await confirmed("Sign out?", text, "Sign out")) house.signOut();
  };
  const draw = (/** @type {Account} */ account) => [
    panel(
      "You",
      facts([
        ["Name", element("bdi", {}, account.name ?? "None given")],
        ["Account", stateText(account)],
        ["Player", element("code", {}, player.id)],
        ["House", element("code", {}, house.id)],
        ["API key", key],
      ]),
      note(
        "The key signs you in on another device, and lets a program play for you. Whoever has it has your money.",
      ),
      button("Sign out", signOut),
    ),
  ];
  return [(await follow(visit, () => player.api.get("me"), draw)).node];
}

/** @param {Account} account */
function stateText(account) {
  const { cool_off_until: coolOff, self_exclusion_until: exclusion } = account;
  const barred = exclusion ? `Self-excluded ${until(exclusion)}` : coolOff && `On a break ${until(coolOff)}`;
  return restriction(account) || barred || "Active";
}
