// Tables. A cell is { text, number }, as in the API's facts; `text` may also be an element.
import { h } from "../core/dom.js";
import { number } from "../core/words.js";

const YEARS = { first: 1900, last: 2100 };

export function cell(value) {
  if (typeof value !== "number") return { text: value === null ? "–" : written(value), number: null };
  const mayBeYear = Number.isInteger(value) && value >= YEARS.first && value <= YEARS.last;
  return { text: number(value), number: value, mayBeYear };
}

const written = (value) => (typeof value === "object" ? JSON.stringify(value) : String(value));

/** Rows of plain values as cells. A column of years is written without separators. */
export function cells(rows) {
  const made = rows.map((row) => row.map(cell));
  const years = made[0]?.map((_, place) => made.every((row) => row[place].mayBeYear));
  return made.map((row) => row.map((one, place) => (years[place] ? { ...one, text: String(one.number) } : one)));
}

export const isNumeric = (rows, place) => rows.some((row) => typeof row[place].number === "number");

export function table(label, columns, rows) {
  const numeric = columns.map((_, place) => (isNumeric(rows, place) ? ".number" : ""));
  const head = h("tr", columns.map((name, place) => h(`th${numeric[place]}`, { scope: "col" }, name)));
  const body = rows.map((row) => h("tr", row.map(({ text }, place) => h(`td${numeric[place]}`, text))));
  return h("div.scroll", { tabIndex: 0, role: "region", "aria-label": label }, h("table", h("thead", head), h("tbody", body)));
}
