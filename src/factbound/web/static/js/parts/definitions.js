// What the columns mean and how the company defines its figures. Both are saved as each field is left.
import { put } from "../core/api.js";
import { h } from "../core/dom.js";
import { unsent } from "../core/unsent.js";
import { t } from "../core/words.js";
import { attempt, textBox } from "./actions.js";

export function columnMeanings(id, tables) {
  const kept = unsent(id, "columns");
  const typed = kept.read() ?? {};
  const meanings = () => Object.fromEntries([...inputs].map(([name, input]) => [name, input.value.trim()]));
  const save = () => put(`/uploads/${id}/columns`, meanings());
  const input = ({ name, description }) =>
    h("textarea", { rows: 1, value: Object.hasOwn(typed, name) ? typed[name] : description });
  const inputs = new Map(tables.flatMap((table) => table.columns).map((column) => [column.name, input(column)]));
  const element = h(
    "div.meanings",
    { oninput: () => kept.write(meanings()), onchange: (event) => attempt(event.target, save) },
    [...inputs].map(([name, box]) => h("label", h("span", name), box)),
  );

  function prefill(draft) {
    for (const [name, meaning] of Object.entries(draft.columns)) {
      if (inputs.has(name)) inputs.get(name).value ||= meaning;
    }
    kept.write(meanings());
  }

  return { element, save, prefill, isBlank: () => !Object.values(meanings()).some(Boolean) };
}

export function companyDefinitions(id, saved) {
  const kept = unsent(id, "definitions");
  const refusal = h("div", { role: "alert" });
  const save = () => put(`/uploads/${id}/definitions`, { text: box.value });
  const onchange = () => attempt(box, save, refusal);
  const { box, field } = textBox("definitions.yaml", { kept, value: saved, code: true, rows: 4, onchange });
  const example = h("details", h("summary", t("company.example")), h("pre", t("company.sample")));

  function prefill(draft) {
    const named = ["measure", "date"].filter((key) => draft[key]);
    box.value ||= named.map((key) => `${key}: ${JSON.stringify(draft[key])}\n`).join("");
    kept.write(box.value);
  }

  return { element: [field, refusal, example], save, prefill };
}
