/** Making races, and following one. */

import { choice, field, note, panel, tick, warning } from "../casino/widgets.js";
import { capitalised, counted, dollars, money, ordinal } from "../casino/words.js";
import { element, facts } from "../ui/dom.js";
import { columns, optionsOf, playerLink, stateBadge } from "./browsing.js";
import { actButton, actForm, input, link, pagedRecords, utcTime } from "./parts.js";
import { prizeFields, prizeList, prizesCell, prizeTotal, typedTime } from "./promotions-prizes.js";

/** @import { Column } from "./parts.js" */
/** @import { Visit } from "./router.js" */

/**
 * @typedef {{id: string, name: string, currency: string, prizes: string[], start: string, end: string,
 *   state: string, waiting_rounds: number, repeat: string | null, series: string | null, stopped: boolean,
 *   public: boolean}} Race
 */

const WHY_COUNTING =
  "It closes within seconds, unless it waits for a rate or the end of a freeze. " +
  "After a first rate for its rounds, it waits 10 minutes, so that you can correct a mistake.";

/** @type {Column<Race>[]} */
const RACE_COLUMNS = [
  ["Race", ({ id, name }) => link(name, `#/races/${id}`)],
  ["State", ({ state }) => stateBadge(state)],
  ["Starts", ({ start }) => utcTime(start)],
  ["Ends", ({ end }) => utcTime(end)],
  ["Repeats", repeatText],
  ["Prizes", prizesCell, "figure"],
];

/** @param {Race} race */
function repeatText({ repeat, stopped }) {
  if (!repeat) return "No";
  return stopped ? "Stopped" : capitalised(repeat);
}

/** @param {Visit} visit */
export async function racesSection(visit) {
  const list = (/** @type {string} */ state) =>
    pagedRecords(visit.office, "races", { state }, "races", RACE_COLUMNS);
  const [open, closed, cancelled] = await Promise.all([list("open"), list("closed"), list("cancelled")]);
  return [
    panel("Open races", open),
    newRacePanel(visit),
    panel("Closed races", closed),
    cancelled.querySelector("table") && panel("Cancelled races", cancelled),
  ];
}

/** @param {Visit} visit */
function newRacePanel(visit) {
  const { office } = visit;
  const table = prizeFields(office);
  const start = input({ type: "datetime-local" });
  const end = input({ type: "datetime-local", required: "" });
  const repeat = choice([["", "No"], ...optionsOf(["daily", "weekly", "monthly"])]);
  const isPublic = element("input", { type: "checkbox" });
  const schedule = [
    field("Starts (UTC; empty for now)", start),
    field("Ends (UTC)", end),
    field("Repeats", repeat),
  ];
  const fields = [
    ...table.fields,
    element("div", { class: "schedule" }, ...schedule),
    tick("Let anyone read the leaderboard, under pseudonyms", isPublic),
  ];
  const form = actForm(visit, "Make race", fields, () => {
    const body = {
      ...table.read(),
      start: typedTime(start),
      end: typedTime(end) ?? "",
      repeat: repeat.value || null,
      public: isPublic.checked,
    };
    const span = `From ${body.start ? utcTime(body.start) : "now"} to ${utcTime(body.end)}`;
    const again = body.repeat ? `, and again ${body.repeat} until you stop it` : "";
    return {
      title: `Make the race ${body.name}?`,
      text: `${span}, the house offers ${prizeTotal(body)}${again}.`,
      details: prizeList(body),
      send: () => office.write("races", body).then(() => "The race is made."),
    };
  });
  return panel("New race", form);
}

/** @param {Visit} visit */
export async function racePage(visit) {
  const { office, id } = visit;
  if (!id) return racesSection(visit);
  /** @type {Race} */
  const race = await office.read(`races/${id}`);
  visit.retitle(race.name);
  const standings = await pagedRecords(
    office,
    `races/${id}/standings`,
    {},
    "standings",
    [
      ["Place", ({ rank }) => ordinal(rank)],
      ["Player", ({ player }) => playerLink(office, player)],
      ["Shown as", ({ pseudonym }) => element("code", {}, pseudonym)],
      ["Counted", ({ counted_usd }) => dollars(counted_usd), "figure"],
      ["Prize", ({ prize }) => prize && money(prize, race.currency), "figure"],
    ],
    "Nobody has played in it.",
  );
  const address = new URL(`v1/public/leaderboards/${race.series ?? id}`, location.href).href;
  const about = panel(
    "Race",
    facts([
      ["State", stateBadge(race.state)],
      ["Starts", utcTime(race.start)],
      ["Ends", utcTime(race.end)],
      ["Repeats", repeatText(race)],
      ["Leaderboard", race.public ? element("code", {}, link(address, address)) : "For players only"],
    ]),
    race.state === "counting" && note(WHY_COUNTING),
    warning(
      race.waiting_rounds > 0 && `Waiting for a dollar rate: ${counted(race.waiting_rounds, "round")}.`,
    ),
    element("div", { class: "row" }, ...raceButtons(visit, race)),
  );
  const prizes = panel("Prizes", note(`${prizeTotal(race)} in all.`), prizeList(race));
  return [columns(about, prizes), panel("Standings", standings)];
}

/** @param {Visit} visit @param {Race} race */
function raceButtons(visit, race) {
  /** @param {string} label @param {string} text @param {string} step @param {string} news @param {unknown} [body] */
  const act = (label, text, step, news, body) =>
    actButton(visit, label, () => ({
      title: `${label}?`,
      text,
      send: () => visit.office.write(`races/${race.id}/${step}`, body).then(() => news),
    }));
  const repeats = Boolean(race.repeat) && !race.stopped;
  const [label, readers] = race.public
    ? ["Make private", "Only players can read the leaderboard."]
    : ["Make public", "Anyone can read the leaderboard, under pseudonyms."];
  const stopping = "A race that has begun runs to its end. No other follows it.";
  const cancelling = `Nobody wins it.${repeats ? " The races that follow it still run." : ""}`;
  return [
    act(label, readers, "visibility", readers, { public: !race.public }),
    repeats && act("Stop repeating", stopping, "stop", "The race no longer repeats."),
    !["closed", "cancelled"].includes(race.state) &&
      act("Cancel race", cancelling, "cancel", "The race is cancelled."),
  ];
}
