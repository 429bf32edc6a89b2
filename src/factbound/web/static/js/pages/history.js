// Every run, with its status, time and cost.
import { get, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { redraw } from "../core/router.js";
import { forget } from "../core/unsent.js";
import { cost, duration, moment, t } from "../core/words.js";
import { action } from "../parts/actions.js";
import { confirmDeletion } from "../parts/dialog.js";
import { statusBadge } from "../parts/frame.js";
import { isBusy, titleOf } from "../run/status.js";

const POLL_MS = 3000;
const PAGE = 100;

export async function historyPage({ query, signal }) {
  const offset = Math.max(0, Number.parseInt(query.get("from")) || 0);
  const found = await get(`/runs?offset=${offset}&limit=${PAGE + 1}`);
  const runs = found.slice(0, PAGE);
  if (runs.some(isBusy)) setTimeout(() => signal.aborted || redraw(), POLL_MS);
  const empty = h("div.card.empty", h("p", t("history.empty")), h("a.button.primary", { href: "#/" }, t("nav.new")));
  const link = (name, from) => h("a.button", { href: `#/history?from=${from}` }, t(`history.${name}`));
  const links = [offset > 0 && link("newer", offset - PAGE), found.length > PAGE && link("older", offset + PAGE)];
  return [
    h("h1", t("nav.history")),
    runs.length ? h("ul.card.history", runs.map(entry)) : !offset && empty,
    links.some(Boolean) && h("div.buttons", links),
  ];
}

function entry(run) {
  const details = [moment(run.created), run.name, run.refreshes && t("history.refreshed")].filter(Boolean);
  const measure = (label, value) => h("span.measure", h("span.note", label), value);
  const properties = { id: `delete-${run.id}`, disabled: isBusy(run), "aria-label": `${t("delete")}: ${titleOf(run)}` };
  return h(
    "li",
    h(
      "div",
      h("a", { id: `open-${run.id}`, href: `#/runs/${run.id}` }, titleOf(run)),
      h("p.note", details.join(" · ")),
    ),
    statusBadge(run.status),
    measure(t("history.time"), duration(run.seconds)),
    measure(t("usage.cost"), cost(run.usage.total.cost_usd)),
    action("button.quiet", t("delete"), () => deleteRun(run), properties),
  );
}

async function deleteRun(run) {
  if (!(await confirmDeletion(t("history.delete"), t("history.delete.text", { name: titleOf(run) })))) return;
  await remove(`/runs/${run.id}`);
  forget(run.id, run.upload);
  await redraw();
}
