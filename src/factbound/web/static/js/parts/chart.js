// A small chart of a table's main measure: a line over time, or else bars.
import { h, svg } from "../core/dom.js";
import { t } from "../core/words.js";
import { isNumeric } from "./table.js";

const MAX_BARS = 12;
const MIN_LINE_POINTS = 4;

/** Gives nothing where the first column does not name each row, or no other column holds numbers. */
export function chart({ description = "", columns, rows, over_time, total_rows = rows.length }) {
  const measure = mainMeasure(description, columns, rows);
  if (!measure || rows.length < 2 || new Set(rows.map((row) => row[0].text)).size < rows.length) return null;
  const points = rows.map((row) => ({ label: row[0].text, ...row[measure] }));
  const asLine = over_time && points.length >= MIN_LINE_POINTS && points.every((point) => point.number !== null);
  const shown = asLine ? points : points.slice(0, MAX_BARS);
  const part = shown.length < total_rows && ` · ${t("rows.first", { shown: shown.length, count: total_rows })}`;
  return h("div.chart", h("p.note", columns[measure], part), asLine ? line(shown) : bars(shown));
}

/** The column of numbers that the description names, or else the first. A count called "N" names nothing. */
function mainMeasure(description, columns, rows) {
  const measures = [...columns.keys()].filter((place) => place > 0 && isNumeric(rows, place));
  const isNamed = (place) => description.toLowerCase().includes(columns[place].toLowerCase());
  const worded = measures.filter((place) => columns[place].length > 1);
  return worded.find(isNamed) ?? worded[0] ?? measures[0];
}

/** Places values from 0 to 100, on a scale that includes zero. */
function scale(points) {
  const values = [0, ...points.map((point) => point.number ?? 0)];
  const low = Math.min(...values);
  const span = Math.max(...values) - low || 1;
  return (value) => ((value - low) / span) * 100;
}

const canvas = (...shapes) =>
  svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true }, shapes);

function bars(points) {
  const place = scale(points);
  const bar = (value) =>
    svg("rect", {
      x: place(Math.min(0, value)),
      width: Math.abs(place(value) - place(0)),
      height: 100,
      class: value < 0 ? "below" : "",
    });
  return h(
    "div.bars",
    points.map(({ label, text, number }) => [
      h("span", { title: label }, label),
      canvas(bar(number ?? 0)),
      h("span.number", text),
    ]),
  );
}

function line(points) {
  const place = scale(points);
  const path = points.map(({ number }, at) => `${(at / (points.length - 1)) * 100},${100 - place(number)}`).join(" ");
  const zero = 100 - place(0);
  const end = ({ label, text }) => h("span", label, h("strong", text));
  return h(
    "div.trend",
    canvas(svg("polygon", { points: `0,${zero} ${path} 100,${zero}` }), svg("polyline", { points: path })),
    h("div.ends.note", end(points[0]), end(points.at(-1))),
  );
}
