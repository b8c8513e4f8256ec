/** A bar for each day, drawn by Chart.js, which office.html loads. */

import { element } from "../ui/dom.js";
import { countOf, DOLLARS, roughly, showCount, showSum, sumOf } from "./figures.js";

/** @import { Row } from "./figures.js" */

/** @typedef {{days: string[], rows: Row[], signal: AbortSignal}} Span a report by day, and the days to draw */
/** @typedef {{height: number | null, text: string}} Bar */

const SHORT_DAY = new Intl.DateTimeFormat("en", { day: "numeric", month: "short", timeZone: "UTC" });
const SHORT_NUMBER = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

/** @param {string} title @param {Span} span @param {string} name the rows' member @param {string} unit */
export function moneyChart(title, span, name, unit) {
  const barOf = (/** @type {Row[]} */ rows) => {
    const sum = sumOf(rows, name, unit);
    return { height: sum === null ? null : roughly(sum), text: showSum(sum, unit) };
  };
  const sign = unit === DOLLARS ? "$" : "";
  const callback = (/** @type {number} */ value) =>
    `${value < 0 ? "−" : ""}${sign}${SHORT_NUMBER.format(Math.abs(value))}`;
  return dailyChart(title, span, barOf, { callback }, name === "profit" ? "--good" : "--gold");
}

/** @param {string} title @param {Span} span @param {string} name the rows' member */
export function countChart(title, span, name) {
  const barOf = (/** @type {Row[]} */ rows) => {
    const count = countOf(rows, name);
    return { height: count, text: showCount(count) };
  };
  return dailyChart(title, span, barOf, { precision: 0 }, "--muted");
}

/** @param {string} title @param {Span} span @param {(rows: Row[]) => Bar} barOf @param {object} ticks @param {string} tone */
function dailyChart(title, { days, rows, signal }, barOf, ticks, tone) {
  const byDay = new Map(rows.map((row) => [row.day, [row]]));
  const bars = days.map((day) => barOf(byDay.get(day) ?? []));
  const label = `${title} by day, from ${days[0]} to ${days.at(-1)}`;
  const canvas = element("canvas", { role: "img", "aria-label": label });
  const frame = element("div", { class: "daily-chart" }, canvas);
  if (signal.aborted) return frame;
  const style = getComputedStyle(document.body);
  const colour = (/** @type {string} */ name) => style.getPropertyValue(name);
  const { Chart } = /** @type {any} */ (globalThis);
  Chart.defaults.color = colour("--muted");
  Chart.defaults.font.family = style.fontFamily;
  const chart = new Chart(canvas, {
    type: "bar",
    data: {
      labels: days.map((day) => SHORT_DAY.format(Date.parse(day))),
      datasets: [
        {
          data: bars.map(({ height }) => height),
          backgroundColor: bars.map(({ height }) => colour((height ?? 0) < 0 ? "--bad" : tone)),
          borderRadius: 2,
          maxBarThickness: 40,
        },
      ],
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          callbacks: { label: (/** @type {{dataIndex: number}} */ { dataIndex }) => bars[dataIndex]?.text },
        },
      },
      scales: {
        x: { grid: { display: false }, ticks: { maxRotation: 0, maxTicksLimit: 8, autoSkipPadding: 16 } },
        y: {
          grid: { color: colour("--line") },
          border: { display: false },
          ticks: { maxTicksLimit: 5, ...ticks },
        },
      },
    },
  });
  signal.addEventListener("abort", () => chart.destroy());
  if (bars.every(({ height }) => height !== null)) return frame;
  const gaps = "A day is blank while any of its coins has no rate.";
  return element("div", {}, frame, element("small", { class: "warn" }, gaps));
}
