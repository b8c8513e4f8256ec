/** Signing in with an API key and, at a demo house, signing up. */

import { element } from "../../ui/dom.js";
import { field, form, note, panel } from "../widgets.js";

/** @import { House } from "../house.js" */

/** @param {House} house */
export function signInPage(house) {
  const news = element("p", { class: "warn", role: "status" }, house.takeNews());
  return [news, element("div", { class: "columns" }, house.isDemo && signUpPanel(house), keyPanel(house))];
}

/** @param {House} house */
function signUpPanel(house) {
  const name = element("input", { maxlength: 100 });
  const submit = async () => {
    await house.signUp(name.value.trim() || null);
    return "";
  };
  return panel(
    "New here",
    note("This is a demo house: you get play money in every currency."),
    form("Start playing", [field("Name (optional)", name)], submit),
  );
}

/** @param {House} house */
function keyPanel(house) {
  const key = element("input", { type: "password", required: "", autocomplete: "off" });
  const stay = element("input", { type: "checkbox" });
  const submit = async () => {
    await house.signIn(key.value.trim(), stay.checked);
    return "";
  };
  const fields = [
    field("API key", key),
    element("label", { class: "tick" }, stay, "Stay signed in on this device"),
  ];
  return panel(
    "Have a key",
    note("The key stays in this browser, and goes only to this house."),
    form("Sign in", fields, submit),
  );
}
