/** Starts the office. */

import { button } from "../casino/widgets.js";
import { byId, element } from "../ui/dom.js";
import { problem } from "./parts.js";
import { showPage, showSheet } from "./router.js";
import { signIn, signOut } from "./sign-in.js";

async function start() {
  const office = await signIn();
  const { api, key } = office;
  for (const type of ["offline", "online"]) {
    api.addEventListener(type, () => {
      byId("offline", HTMLElement).hidden = type === "online";
    });
  }
  api.addEventListener("unauthorized", () => location.reload());
  byId("signed-in", HTMLElement).replaceChildren(
    element("span", { title: `Scopes: ${key.scopes.join(", ")}` }, key.name ?? key.id),
    button("Sign out", signOut),
  );
  addEventListener("hashchange", () => showPage(office));
  await showPage(office);
}

if (isSecureContext) {
  addEventListener("unhandledrejection", ({ reason }) => {
    const reload = button("Reload", () => location.reload());
    showSheet("Something went wrong", problem(String(reason?.message ?? reason)), element("div", {}, reload));
  });
  start();
} else {
  const text =
    "Your key would cross the network unprotected. Open the office at an https:// address, or on localhost.";
  showSheet("This page needs HTTPS", problem(text));
}
