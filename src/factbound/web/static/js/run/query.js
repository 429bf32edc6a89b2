// A result as a chart and a table, with SQL that can be edited and run again.
import { post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/words.js";
import { textForm } from "../parts/actions.js";
import { chart } from "../parts/chart.js";
import { cells, table } from "../parts/table.js";

const MAX_ROWS = 200;

/** A result that is given `first` leads, and its SQL follows. */
export function query({ upload, sql, kept, first }) {
  const result = h("div.stack", { "aria-live": "polite" }, first && resultView(first));
  const send = async (text) => fill(result, resultView(await post(`/uploads/${upload}/sql`, { sql: text })));
  const form = textForm({ label: "SQL", button: t("sql.run"), code: true, rows: 2, value: sql, kept, send });
  return first ? [result, form] : [form, result];
}

export function resultView({ columns, rows, truncated }) {
  const shown = cells(rows.slice(0, MAX_ROWS));
  const over_time = rows.every(([key], at) => /^\d{4}-\d\d/.test(key) && (!at || rows[at - 1][0] < key));
  const isPartial = truncated || rows.length > MAX_ROWS;
  return [
    h(
      "div.result",
      table(t("sql.result"), columns, shown),
      chart({ columns, rows: shown, over_time, total_rows: rows.length }),
    ),
    rows.length !== 1 && h("p.note", t(isPartial ? "sql.partial" : "rows", { count: shown.length })),
  ];
}
