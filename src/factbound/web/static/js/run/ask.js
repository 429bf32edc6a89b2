// Follow-up questions, each answered with the facts and the SQL behind it, and a box for one's own SQL.
import { get, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { unsent } from "../core/unsent.js";
import { t } from "../core/words.js";
import { textForm } from "../parts/actions.js";
import { card, modelNeeded } from "../parts/frame.js";
import { readingOf } from "../parts/reading.js";
import { query, resultView } from "./query.js";

export async function askTab({ server, run }) {
  const [earlier, { tables }] = await Promise.all([
    get(`/runs/${run.id}/questions`),
    get(`/uploads/${run.upload}`).then(readingOf),
  ]);
  const answers = h(
    "div.stack",
    { "aria-live": "polite" },
    earlier.map((answer, at) => answerCard(run, answer, at)).reverse(),
  );
  const kept = unsent(run.id, "question");
  const send = async (question, box) => {
    const answer = await post(`/runs/${run.id}/questions`, { question });
    answers.prepend(answerCard(run, answer, answers.childElementCount));
    kept.write((box.value = ""));
  };
  const form = textForm({
    label: t("ask.label"),
    placeholder: t("ask.placeholder"),
    button: t("ask.send"),
    primary: true,
    rows: 2,
    kept,
    send,
  });
  return [server.model ? h("section.card", form) : modelNeeded(t("model.ask")), answers, ownQuery(run, tables)];
}

function ownQuery(run, tables) {
  const outline = ({ name, columns }) =>
    h("p.note", h("strong", name), ": ", columns.map((column) => column.name).join(", "));
  const sql = tables.length ? `SELECT * FROM "${tables[0].name.replaceAll('"', '""')}" LIMIT 10` : "";
  return card(
    t("sql.title"),
    h("div", tables.map(outline)),
    query({ upload: run.upload, sql, kept: unsent(run.id, "sql") }),
  );
}

function answerCard(run, { question, answer, facts }, place) {
  const evidence = ({ citation, description, value, formula, sql }) =>
    h(
      "details",
      { open: Array.isArray(value) || facts.length === 1 },
      h("summary", `[${citation}] ${description}`),
      h(
        "div.stack",
        sql
          ? query({ upload: run.upload, sql, kept: unsent(run.id, `sql-${place}-${citation}`), first: rowsOf(value) })
          : [h("pre", formula), resultView(rowsOf(value))],
      ),
    );
  return card(
    question,
    answer.split("\n\n").map((paragraph) => h("p.answer", withoutTypedTable(paragraph))),
    facts.map(evidence),
  );
}

function rowsOf(value) {
  if (!Array.isArray(value)) return { columns: [t("sql.value")], rows: [[value]] };
  const columns = Object.keys(value[0] ?? {});
  return { columns, rows: value.map((row) => columns.map((name) => row[name])) };
}

/** An answer lays a table out with spaces, for a terminal. Its caption and note stay; the fact below is the table. */
function withoutTypedTable(paragraph) {
  const lines = paragraph.split("\n");
  const lastRow = lines.findLastIndex((line) => line.includes("  "));
  return lastRow > 0 ? [lines[0], ...lines.slice(lastRow + 1)].join("\n") : paragraph;
}
