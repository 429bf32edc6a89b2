// One run. Its status decides what is shown: the plan, the work, or the report and what can be done with it.
import { get, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { redraw } from "../core/router.js";
import { explained, moment, t } from "../core/words.js";
import { editorTab } from "../editor/tab.js";
import { action } from "../parts/actions.js";
import { statusBadge, stepper } from "../parts/frame.js";
import { activity } from "../run/activity.js";
import { askTab } from "../run/ask.js";
import { planReview } from "../run/plan.js";
import { reportTab } from "../run/report.js";
import { isBusy, titleOf } from "../run/status.js";
import { updateTab } from "../run/update.js";

const TABS = new Map([
  ["report", reportTab],
  ["edit", editorTab],
  ["update", updateTab],
  ["ask", askTab],
  ["activity", activity],
]);

export async function runPage({ server, id, tab, signal }) {
  const run = await get(`/runs/${id}`);
  const context = { server, run, signal };
  if (run.status === "done") {
    const shown = TABS.has(tab) ? tab : "report";
    return [heading(run), tabs(run, shown), await TABS.get(shown)(context)];
  }
  if (run.status === "answered") {
    return [heading(run), h("a.button.primary", { href: `#/request/${run.upload}` }, t("run.askAgain"))];
  }
  const isPlanning = server.model && !run.refreshes && !run.formats.length && !run.plan.length;
  const step = run.status === "waiting" || isPlanning ? "plan" : "work";
  return [stepper(server, step), heading(run), run.status === "waiting" ? planReview(run) : activity(context)];
}

function heading(run) {
  const steer = (selector, verb) =>
    action(selector, t(`run.${verb}`), () => post(`/runs/${run.id}/${verb}`).then(redraw));
  return [
    h(
      "header.spread.run",
      h("div", h("h1", titleOf(run)), h("p.note", statusBadge(run.status), ` ${run.name} · ${moment(run.created)}`)),
      (isBusy(run) || run.status === "waiting") && steer("button", "cancel"),
      ["failed", "cancelled"].includes(run.status) && steer("button.primary", "resume"),
    ),
    run.message && (run.status === "answered" ? h("p.aside", run.message) : h("p.warning", explained(run.message))),
  ];
}

function tabs(run, shown) {
  const link = (name) =>
    h("a", { href: `#/runs/${run.id}/${name}`, "aria-current": name === shown && "page" }, t(`tab.${name}`));
  return h("nav.tabs", [...TABS.keys()].map(link));
}
