/** The bar above every page: the logo, the way out, the balance and the menu. */

import { SUPPORT_URL } from "../ui/brand.js";
import { byId, element } from "../ui/dom.js";
import { PAGES } from "./router.js";
import { showRules } from "./rules.js";
import { currencyChoice } from "./widgets.js";
import { money } from "./words.js";

/** @import { House, Player } from "./house.js" */
/** @import { Router } from "./router.js" */

/** @param {House} house @param {Router} router */
export function mountBar(house, router) {
  const [exit, menu] = [byId("exit", HTMLButtonElement), byId("menu", HTMLElement)];
  byId("logo", HTMLButtonElement).addEventListener("click", () => showRules(house, router.shown?.table));
  exit.addEventListener("click", () => (router.shown?.exit ? router.shown.exit() : location.assign("#/")));
  router.addEventListener("shown", () => {
    exit.hidden = router.shown?.node.classList.contains("lobby") ?? true;
  });
  menu.addEventListener("click", () => menu.hidePopover());
  const showPlayer = () => {
    const link = (/** @type {string} */ href, /** @type {string} */ text) => element("a", { href }, text);
    const signIn = () => element("a", { href: "#/sign-in", class: "button quiet" }, "Sign in");
    const offered = [...PAGES].filter(([name]) => !(house.isDemo && name === "deposit"));
    const pages = house.player ? offered.map(([name, [title]]) => link(`#/${name}`, title)) : [];
    const forAnyone = [link("liabilities", "Liabilities"), link("verify", "Verifier"), link("docs", "API")];
    if (house.signUpRules.terms) forAnyone.push(link("#/terms", "Terms"));
    if (SUPPORT_URL) forAnyone.push(element("a", { href: SUPPORT_URL, target: "_blank" }, "Support"));
    menu.replaceChildren(...pages, ...forAnyone);
    byId("purse", HTMLElement).replaceChildren(
      ...(house.player ? purseView(house, house.player) : [signIn()]),
    );
  };
  house.addEventListener("player", showPlayer);
  showPlayer();
}

/** @param {House} house @param {Player} player */
function purseView(house, { purse }) {
  const amount = element("strong", { id: "balance" });
  const label = element("small", { id: "balance-label" });
  const worth = element("small", { id: "worth" });
  const currency = currencyChoice(house.decimals);
  currency.ariaLabel = "Currency";
  currency.addEventListener("change", () => purse.choose(currency.value));
  const update = () => {
    label.textContent = purse.isDisputed ? "✕ Disputed" : house.isDemo ? "Play money" : "Balance";
    label.classList.toggle("bad", purse.isDisputed);
    amount.textContent = purse.currency in purse.balances ? money(purse.available) : "…";
    amount.classList.toggle("long", amount.textContent.length > 14);
    worth.textContent = purse.inDollars(purse.available);
    currency.value = purse.currency;
    currency.disabled = purse.isLocked;
    currency.title = purse.objectionToChoice ?? "";
  };
  purse.addEventListener("change", update);
  update();
  return [element("p", {}, label, worth, amount), currency];
}
