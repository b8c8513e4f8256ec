/** The warning that an account's phrase is being replaced, with the way to stop it. */

import { element } from "../../ui/dom.js";
import { stopKeyChange } from "../enrolment.js";
import { button, explain, showDialog } from "../widgets.js";
import { when } from "../words.js";

/** @import { KeyChange } from "../enrolment.js" */
/** @import { House, Player } from "../house.js" */

const STOPPED = "Your phrase stays as it was. If you did not ask for the change, tell the house's staff.";

/** @param {House} house @param {Player} player @param {KeyChange} change */
export function keyChangeWarning(house, player, change) {
  const text = `If that was not you, stop it now. On ${when(change.effective)} your phrase stops working, and the new one gets this account and its money.`;
  const warning = element(
    "div",
    { class: "about-phrase" },
    element("strong", { class: "bad" }, "Someone has asked to replace your recovery phrase."),
    element("p", {}, text),
  );
  const { secrets } = player;
  if (!secrets) {
    warning.append(
      element("p", {}, "To stop it, ", element("a", { href: "#/account" }, "enter your phrase"), "."),
    );
    return warning;
  }
  const stop = async () => {
    const problem = await stopKeyChange(house, secrets, change).then(() => "", explain);
    const title = problem ? "The change was not stopped" : "The change is stopped";
    showDialog(title, element("p", {}, problem || STOPPED)).classList.add("narrow");
    // The live stream would tell the same, where it gets through.
    player.api.dispatchEvent(new Event("resync"));
    await player.purse.refresh();
  };
  warning.append(button("Stop the change", stop, { class: "primary" }));
  return warning;
}
