/** Starts the casino, or says why it cannot run here. */

import { Api } from "../play/api.js";
import { Storage } from "../play/storage.js";
import { Trust } from "../play/trust.js";
import { byId, element } from "../ui/dom.js";
import { auditSittings } from "./auditor.js";
import { mountBar } from "./bar.js";
import { House } from "./house.js";
import { mountNotices } from "./notices.js";
import { Router } from "./router.js";
import { button, panel } from "./widgets.js";

const page = byId("page", HTMLElement);

/** @param {string} title @param {string} text @param {HTMLElement[]} more */
function halt(title, text, ...more) {
  page.replaceChildren(
    element("div", { class: "sheet", role: "alert" }, panel(title, element("p", {}, text), ...more)),
  );
}

/** @param {EventTarget} source */
function showConnection(source) {
  for (const type of ["offline", "online"]) {
    source.addEventListener(type, () => {
      byId("offline", HTMLElement).hidden = type === "online";
    });
  }
}

/** @param {string} pinned @param {string} found */
function agreeToAnotherHouse(pinned, found) {
  const text = `This address served the house ${pinned} before, and now serves ${found}. Balances at the old one are not here. Its journal stays in this browser.`;
  return new Promise((resolve) =>
    halt("This is another house", text, button("Trust the new house", resolve)),
  );
}

async function start() {
  const storage = await Storage.open();
  const api = new Api(null);
  showConnection(api);
  const house = new House(api, storage, await api.get("house"));
  showConnection(house);
  const pinned = await Trust.pinnedHouse(storage);
  if (pinned !== null && pinned !== house.id) await agreeToAnotherHouse(pinned, house.id);
  if (pinned !== house.id) await house.trust.pinHouse();
  await house.open();
  // First, so that a break which is still unsent goes ahead of any table.
  mountNotices(house);
  const router = new Router(house, page);
  mountBar(house, router);
  auditSittings(house, router);
  await router.show();
}

if (!isSecureContext) {
  halt(
    "This page needs HTTPS",
    "Browsers check signatures only over HTTPS or on localhost, and no hand is dealt unchecked. Open the casino at an https:// address.",
  );
} else {
  addEventListener("unhandledrejection", ({ reason }) => {
    if (reason?.code === "unauthorized") return;
    const text = `${reason?.message ?? reason} The casino needs this browser's storage for its journal. A round in play is kept, and resumes after a reload.`;
    halt(
      "Something went wrong",
      text,
      button("Reload", () => location.reload()),
    );
  });
  start();
}
