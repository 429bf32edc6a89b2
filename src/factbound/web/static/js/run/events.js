// Follows a run's events, and keeps the picture that they add up to.
import { isBusy } from "./status.js";

const RETRY_MS = 3000;

const emptyPicture = () => ({ stage: "", items: [], notices: new Set(), agents: new Map(), isOffline: false });

/** Calls `changed(picture)` as events arrive, and `settled(run)` once the run is neither queued nor working. */
export function follow(id, signal, changed, settled) {
  if (signal.aborted) return;
  const picture = emptyPicture();
  const source = new EventSource(`/api/runs/${id}/events`);
  const update = (change) => changed(Object.assign(picture, change));
  signal.addEventListener("abort", () => source.close());
  source.onopen = () => update({ isOffline: false });
  source.onmessage = ({ data }) => {
    apply(picture, JSON.parse(data));
    update();
  };
  source.onerror = () => {
    update({ isOffline: true });
    // The browser reconnects by itself after a dropped connection, but not after an error page from a proxy.
    if (source.readyState === EventSource.CLOSED) setTimeout(() => follow(id, signal, changed, settled), RETRY_MS);
  };
  source.addEventListener("run", ({ data }) => {
    const run = JSON.parse(data);
    update({ status: run.status });
    if (isBusy(run)) return;
    source.close();
    settled(run);
  });
}

function apply(picture, event) {
  if (event.kind === "stage") picture.stage = event.name;
  if (event.kind === "checklist") picture.items = event.items;
  if (event.kind === "notice") picture.notices.add(event.text);
  if (event.kind === "agent") agent(picture, event.agent).working = event.working;
  if (event.kind === "model_call") charge(agent(picture, event.agent), event);
}

function agent({ agents }, name) {
  if (!agents.has(name)) agents.set(name, { name, working: false, calls: 0, context: 0, tokens: 0, cost: 0 });
  return agents.get(name);
}

function charge(spent, call) {
  spent.calls += 1;
  spent.context = call.input_tokens || spent.context;
  spent.tokens += call.input_tokens + call.output_tokens;
  spent.cost = addCosts(spent.cost, call.cost_usd);
}

/** One unknown price makes the sum unknown. */
export const addCosts = (one, other) => (one === null || other === null ? null : one + other);
