// Tables. A cell is { text, number }, as in the API's facts; `text` may also be an element.
import { h } from "../core/dom.js";
import { lang, number } from "../core/words.js";

const MAX_DECIMALS = 20;
const isYear = (value) => Number.isInteger(value) && value >= 1900 && value <= 2100;
const decimalsOf = (value) => number(value).split(".")[1]?.length ?? 0;

export function cell(value, write = number) {
  if (typeof value === "number") return { text: write(value), number: value };
  return {
    text: value === null ? "–" : typeof value === "object" ? JSON.stringify(value) : String(value),
    number: null,
  };
}

/** Rows of plain values as cells. */
export function cells(rows) {
  const writers = rows[0]?.map((_, place) => writerFor(rows.map((row) => row[place]).filter(Number.isFinite)));
  return rows.map((row) => row.map((value, place) => cell(value, writers[place])));
}

/** A column's numbers share their decimal places, and years have no separator. */
function writerFor(values) {
  if (values.every(isYear)) return String;
  const places = Math.min(MAX_DECIMALS, Math.max(...values.map(decimalsOf)));
  return (value) => value.toLocaleString(lang, { minimumFractionDigits: places, maximumFractionDigits: places });
}

export const isNumeric = (rows, place) => rows.some((row) => typeof row[place].number === "number");

export function table(label, columns, rows) {
  const numeric = columns.map((_, place) => (isNumeric(rows, place) ? ".number" : ""));
  const head = h(
    "tr",
    columns.map((name, place) => h(`th${numeric[place]}`, { scope: "col" }, name)),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      row.map(({ text }, place) => h(`td${numeric[place]}`, text)),
    ),
  );
  return h(
    "div.scroll",
    { tabIndex: 0, role: "region", "aria-label": label },
    h("table", h("thead", head), h("tbody", body)),
  );
}
