// Chooses a figure from the run's facts.
import { fill, h } from "../core/dom.js";
import { t } from "../core/words.js";
import { dialog } from "../parts/dialog.js";
import { table } from "../parts/table.js";

const MAX_SHOWN = 20;

/** Resolves with the chosen cell, or with nothing. */
export const pickFigure = (facts) =>
  dialog(t("edit.insert"), (answer) => {
    const list = h("div.stack.picker");
    const ordered = facts.toSorted((one, other) => (one.origin === "survey") - (other.origin === "survey"));
    const show = (wanted) => {
      const found = ordered.filter((fact) => searchText(fact).includes(wanted.trim().toLowerCase()));
      const note = found.length > MAX_SHOWN ? t("picker.more") : !found.length && t("picker.none");
      fill(
        list,
        found.slice(0, MAX_SHOWN).map((fact) => factChoices(fact, answer)),
        note && h("p.note", note),
      );
    };
    show("");
    const label = t("picker.search");
    return [
      h("input", {
        type: "search",
        autofocus: true,
        placeholder: label,
        "aria-label": label,
        oninput: (event) => show(event.target.value),
      }),
      list,
    ];
  });

const searchText = (fact) =>
  [fact.description, ...fact.columns, ...fact.rows.flat().map((cell) => cell.text)].join(" ").toLowerCase();

function factChoices({ description, columns, rows }, answer) {
  const choice = (cell) => ({
    number: cell.number,
    text: cell.text && h("button.chip", { onclick: () => answer(cell) }, cell.text),
  });
  return h(
    "section",
    h("h3", description),
    table(
      description,
      columns,
      rows.map((row) => row.map(choice)),
    ),
  );
}
