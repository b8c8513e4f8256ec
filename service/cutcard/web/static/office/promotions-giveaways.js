/** Making daily giveaways, and following their draws. */

import { field, panel, twoLines } from "../casino/widgets.js";
import { counted, cutTo, money, ordinal } from "../casino/words.js";
import { element } from "../ui/dom.js";
import { playerLink, stateBadge } from "./browsing.js";
import { actButton, actForm, input, pagedRecords, utcTime } from "./parts.js";
import { prizeFields, prizeList, prizesCell, prizeTotal, typedTime } from "./promotions-prizes.js";

/** @import { Column } from "./parts.js" */
/** @import { Visit } from "./router.js" */

const OPEN_DRAWS = ["scheduled", "running", "counting"];

/** @param {Visit} visit */
export async function giveawaysSection(visit) {
  const { office } = visit;
  /** @param {string} name of the API's list @param {Column<any>[]} columns */
  const list = (name, columns) => pagedRecords(office, name, { limit: 10 }, name, columns, "None yet.");
  const [giveaways, draws, prizes] = await Promise.all([
    list("giveaways", [
      ["Giveaway", ({ name }) => name],
      ["State", ({ state }) => stateBadge(state)],
      ["Beacon", ({ beacon }) => (beacon ? "Yes" : "No")],
      ["Prizes each day", prizesCell, "figure"],
      ["Change", (giveaway) => giveaway.state === "active" && stopButton(visit, giveaway), "figure"],
    ]),
    list("draws", [
      ["Draw", ({ name, end }) => twoLines(name, `To ${utcTime(end)}`)],
      ["State", ({ state }) => stateBadge(state)],
      ["Entrants", ({ entrants }) => String(entrants), "figure"],
      ["Tickets", ticketsCell, "figure"],
      ["Prizes", prizesCell, "figure"],
      ["Change", (draw) => OPEN_DRAWS.includes(draw.state) && cancelButton(visit, draw), "figure"],
    ]),
    list("prizes", [
      ["Place", ({ place, kind }) => `${ordinal(place)} in a ${kind}`],
      ["Player", ({ player }) => playerLink(office, player)],
      ["Awarded", ({ awarded }) => utcTime(awarded)],
      ["State", ({ paid }) => stateBadge(paid ? "credited" : "owed")],
      ["Prize", ({ amount, currency }) => money(amount, currency), "figure"],
    ]),
  ]);
  return [
    panel("Giveaways", giveaways),
    panel("Draws", draws),
    newGiveawayPanel(visit),
    panel("Winners of draws and races", prizes),
  ];
}

/** @param {{tickets: string, waiting_rounds: number}} draw */
function ticketsCell({ tickets, waiting_rounds }) {
  return twoLines(
    cutTo(tickets, 2),
    waiting_rounds > 0 && `${counted(waiting_rounds, "round")} without a rate`,
  );
}

/** @param {Visit} visit @param {{id: string, name: string}} giveaway */
function stopButton(visit, { id, name }) {
  return actButton(visit, "Stop", () => ({
    title: `Stop ${name}?`,
    text: "Today's draw is still drawn and paid. No other day opens.",
    send: () => visit.office.write(`giveaways/${id}/stop`).then(() => "The giveaway is stopped."),
  }));
}

/** @param {Visit} visit @param {{id: string, name: string, end: string}} draw */
function cancelButton(visit, { id, name, end }) {
  return actButton(visit, "Cancel draw", () => ({
    title: `Cancel this draw of ${name}?`,
    text: `Nobody wins the day that ends at ${utcTime(end)}. Other days are not touched.`,
    send: () => visit.office.write(`draws/${id}/cancel`).then(() => "The draw is cancelled."),
  }));
}

/** @param {Visit} visit */
function newGiveawayPanel(visit) {
  const table = prizeFields(visit.office);
  const start = input({ type: "date" });
  const schedule = element("div", { class: "schedule" }, field("First day (UTC; empty for now)", start));
  const form = actForm(visit, "Make giveaway", [...table.fields, schedule], () => {
    const body = { ...table.read(), start: typedTime(start) };
    return {
      title: `Make the giveaway ${body.name}?`,
      text: `From ${start.value || "now"}, the house offers ${prizeTotal(body)} every day until you stop it.`,
      details: prizeList(body),
      send: () => visit.office.write("giveaways", body).then(() => "The giveaway is made."),
    };
  });
  return panel("New giveaway", form);
}
