// The work as it happens: the checklist, the agents with what they spend, and charts of the facts so far.
import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { redraw } from "../core/router.js";
import { cost, t, translated } from "../core/words.js";
import { chart } from "../parts/chart.js";
import { card } from "../parts/frame.js";
import { cell, table } from "../parts/table.js";
import { addCosts, follow } from "./events.js";
import { isBusy } from "./status.js";

const MAX_CHARTS = 6;
const CHARTS_MS = 1500;

export function activity({ run, signal }) {
  const stage = h("p.stage", { role: "status", hidden: !isBusy(run) }, t("status.queued"));
  const panels = h("div.stack");
  const charts = h("section.charts", { "aria-label": t("work.charts") });
  let frame;
  const changed = (picture) => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      const now = stageOf(picture);
      if (stage.textContent !== now) stage.textContent = now;
      fill(
        panels,
        [...picture.notices].map((text) => h("p.aside", text)),
        workPanels(picture, isBusy(run)),
      );
    });
  };
  follow(run.id, signal, changed, (latest) => latest.status !== run.status && redraw());
  keepCharted(charts, run, signal);
  return [stage, panels, charts];
}

function stageOf({ isOffline, status, stage }) {
  if (isOffline) return t("work.offline");
  if (status === "queued") return t("status.queued");
  return stage ? translated(stage) : t("work.reading");
}

function workPanels({ items, agents }, isLive) {
  if (!agents.size) return !isLive && h("p.note", t("work.noAgents"));
  const item = ([text, given]) => {
    const status = given === "working" && !isLive ? "open" : given;
    return h(`li.${status}`, h("span.mark", { role: "img", "aria-label": t(`item.${status}`) }), translated(text));
  };
  return h(
    "div.pair.even",
    items.length > 0 && card(t("work.checklist"), h("ul.checklist", items.map(item))),
    card(t("work.agents"), agentsTable([...agents.values()], isLive)),
  );
}

function agentsTable(agents, isLive) {
  const sum = (key) => agents.map((agent) => agent[key]).reduce(addCosts);
  const price = (usd) => ({ text: cost(usd), number: usd ?? 0 });
  const name = (agent) => {
    const isWorking = agent.working && isLive;
    const mark = h("span.mark", isWorking ? { role: "img", "aria-label": t("item.working") } : {});
    return h(
      isWorking ? "span.agent.working" : "span.agent",
      mark,
      agent.name.replace("-", " ").replace(/^[a-z]+/, translated),
    );
  };
  const rows = agents.map((agent) => [
    { text: name(agent) },
    cell(agent.calls),
    cell(agent.context),
    cell(agent.tokens),
    price(agent.cost),
  ]);
  const total = [cell(t("usage.total")), cell(sum("calls")), cell(""), cell(sum("tokens")), price(sum("cost"))];
  const columns = ["agent", "calls", "context", "tokens", "cost"].map((key) => t(`usage.${key}`));
  return h("div.totalled", table(t("work.agents"), columns, [...rows, total]));
}

async function keepCharted(place, run, signal) {
  let drawn;
  do {
    // The stage line already says when the connection is lost, and the next round tries again.
    const facts = await get(`/runs/${run.id}/facts`).catch(() => null);
    if (facts && JSON.stringify(facts) !== drawn) {
      drawn = JSON.stringify(facts);
      fill(place, figures(facts));
    }
    await new Promise((resolve) => setTimeout(resolve, CHARTS_MS));
  } while (isBusy(run) && !signal.aborted);
}

/** The team's own facts come before the survey's. */
function figures(facts) {
  const rank = (fact) => (fact.origin === "survey") * 3 + ["high", "medium", "low"].indexOf(fact.importance);
  return facts
    .toSorted((one, other) => rank(one) - rank(other))
    .map((fact) => [fact, chart(fact)])
    .filter(([, drawing]) => drawing)
    .slice(0, MAX_CHARTS)
    .map(([fact, drawing]) => h("figure.card", h("figcaption", fact.description), drawing));
}
