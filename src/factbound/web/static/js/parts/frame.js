// What several pages show around their content.
import { h } from "../core/dom.js";
import { t } from "../core/words.js";

const STEPS = ["data", "request", "plan", "work", "report"];

/** Without a model there is no plan to review. */
export function stepper(server, step) {
  const item = (name) => h("li", { "aria-current": name === step && "step" }, h("span", t(`step.${name}`)));
  return h("ol.stepper", STEPS.filter((name) => server.model || name !== "plan").map(item));
}

export const card = (title, ...content) => h("section.card.stack", h("h2", title), content);

export const statusBadge = (status) => h(`span.badge.${status}`, t(`status.${status}`));

export const modelNeeded = (reason) =>
  h(
    "div.aside",
    h("p", reason, " ", t("model.how")),
    h("code", "factbound serve --model PROVIDER:ID"),
    h("p.note", t("model.providers")),
  );
