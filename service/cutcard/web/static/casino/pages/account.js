/** Who is signed in, their key, and the way out. */

import { element, facts } from "../../ui/dom.js";
import { button, confirmed, note, panel } from "../widgets.js";

/** @import { Visit } from "../router.js" */

/** @param {Visit} visit */
export async function accountPage({ house, player }) {
  const { name, state } = await player.api.get("me");
  const key = element("details", {}, element("summary", {}, "Show"), element("code", {}, player.key));
  const signOut = async () => {
    const text = "Your API key is the only way back in, so keep a copy. The journal stays in this browser.";
    if (await confirmed("Sign out?", text, "Sign out")) house.signOut();
  };
  return [
    panel(
      "You",
      facts([
        ["Name", element("bdi", {}, name ?? "None given")],
        ["State", state],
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
}
