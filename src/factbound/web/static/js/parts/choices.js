// The reading options, and the question that an ambiguous file raises.
import { h } from "../core/dom.js";
import { explained, t } from "../core/words.js";
import { action, attempt } from "./actions.js";

const OPTIONS = {
  date_order: ["dmy", "mdy", "ymd"],
  decimal: ["point", "comma"],
  extra_fields: ["keep"],
  stray_cells: ["missing"],
};
const FLAG = /--(date-order|decimal|extra-fields|stray-cells) ([a-z]+)/g;
const AMBIGUITY = /^In (?<file>.+), column "(?<column>.+)" .*\((?<example>.+) in row (?<row>\d+)\)/;

/** The server's sentences name command-line flags. Here they name the controls that do the same. */
export const withoutFlags = (sentence) =>
  sentence
    .replace(FLAG, (_, _flag, value) => `“${t(`choice.${value}`)}”`)
    .replace("--header-row", `“${t("choice.header_row")}”`);

export function problemPanel(problem, choose) {
  const answers = [...problem.matchAll(FLAG)].map(([, flag, value]) =>
    action("button", t(`choice.${value}`), () => choose({ [flag.replace("-", "_")]: value })),
  );
  const ambiguity = answers.length > 1 && problem.match(AMBIGUITY);
  return h(
    "section.warning.stack",
    h("h2", t(answers.length ? "data.ambiguous" : "data.unreadable")),
    h("p", ambiguity ? t("data.whichWay", ambiguity.groups) : withoutFlags(explained(problem))),
    answers.length > 0 && h("div.buttons", answers),
  );
}

export function readingOptions(choices, choose) {
  const field = (name, selector, properties, read, ...children) => {
    const onchange = () =>
      attempt(control, () => choose({ [name]: control.value === "" ? null : read(control.value) }));
    const control = h(selector, { id: name, value: choices[name] ?? "", onchange, ...properties }, children);
    return h("label.field", h("span.label", t(`choice.${name}`)), control);
  };
  const select = ([name, values]) =>
    field(
      name,
      "select",
      {},
      String,
      ["", ...values].map((value) => h("option", { value }, t(`choice.${value || "auto"}`))),
    );
  const names = [...Object.keys(OPTIONS), "header_row"];
  return h(
    "details",
    { open: names.some((name) => choices[name] !== null || document.activeElement.id === name) },
    h("summary", t("choice.title")),
    h(
      "div.options",
      Object.entries(OPTIONS).map(select),
      field("header_row", "input", { type: "number", min: 0, placeholder: t("choice.auto") }, Number),
    ),
  );
}
