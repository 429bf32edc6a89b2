// The plan under review: edit it, ask for changes, or approve it.
import { post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { redraw } from "../core/router.js";
import { unsent } from "../core/unsent.js";
import { t } from "../core/words.js";
import { action, textForm } from "../parts/actions.js";
import { card } from "../parts/frame.js";

export function planReview(run) {
  const review = (answer) => post(`/runs/${run.id}/review`, answer).then(redraw);
  const editor = stepsEditor(run.plan, unsent(run.id, `plan-${run.changes_left}`));
  const approve = () => review(editor.isEdited() ? { steps: editor.steps() } : {});
  const changes = textForm({
    label: t("plan.changes"),
    hint: t("plan.changesLeft", { count: run.changes_left }),
    button: t("plan.send"),
    kept: unsent(run.id, `changes-${run.changes_left}`),
    send: (text) => review({ changes: text }),
  });
  return h(
    "div.pair",
    card(
      t("plan.title"),
      h("p.note", t("plan.hint")),
      editor.list,
      h("div.buttons", action("button.primary", t("plan.approve"), approve), editor.add),
    ),
    run.changes_left > 0 && h("section.card", changes),
  );
}

function stepsEditor(proposed, kept) {
  let steps = kept.read() ?? structuredClone(proposed);
  const list = h("ol.plan");
  const add = h("button", { onclick: () => change([...steps, { task: "", after: [] }]) }, t("plan.add"));
  const draw = () => fill(list, steps.map(item));

  function change(changed) {
    kept.write((steps = changed));
    draw();
    (list.lastChild?.querySelector("textarea") ?? add).focus();
  }

  function item(step, at) {
    const name = t("plan.step", { number: at + 1 });
    const oninput = (event) => {
      step.task = event.target.value;
      kept.write(steps);
    };
    return h(
      "li",
      h(
        "div",
        h("textarea", { rows: 2, value: step.task, "aria-label": name, oninput }),
        step.after.length > 0 && h("p.note", t("plan.after", { steps: step.after.join(", ") })),
      ),
      h(
        "button.icon",
        { "aria-label": t("remove.named", { name }), onclick: () => change(without(steps, at + 1)) },
        "×",
      ),
    );
  }

  draw();
  return { list, add, steps: () => steps, isEdited: () => JSON.stringify(steps) !== JSON.stringify(proposed) };
}

/** Steps refer to each other by number, so those after the removed one are renumbered. */
function without(steps, removed) {
  const renumbered = (after) =>
    after.filter((number) => number !== removed).map((number) => number - (number > removed));
  return steps.toSpliced(removed - 1, 1).map(({ task, after }) => ({ task, after: renumbered(after) }));
}
