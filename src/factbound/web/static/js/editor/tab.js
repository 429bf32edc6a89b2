// Edits the report's words. Figures are locked, and the Auditor checks every save.
import { checkOut, get, Refusal } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { go, redraw } from "../core/router.js";
import { unsent } from "../core/unsent.js";
import { t } from "../core/words.js";
import { action } from "../parts/actions.js";
import { chip, insertAt, keepPlain, lineElement, readLine, stretchAround } from "./line.js";
import { pickFigure } from "./picker.js";
import { draftOf } from "./source.js";

const NEW_PARAGRAPH = { kind: "text", continues: false, parts: [{ source: "", shown: "" }] };

export async function editorTab({ run, signal }) {
  const [[saved, replace], facts] = await Promise.all([
    checkOut(`/runs/${run.id}/draft`),
    get(`/runs/${run.id}/facts`),
  ]);
  const kept = unsent(run.id, "draft");
  const sheet = sheetOf(saved, kept);
  const caret = lastCaret(signal);

  async function insert() {
    const range = caret();
    if (!range) throw new Refusal(t("edit.placeCaret"));
    const cell = await pickFigure(facts);
    if (cell) insertAt(range, chip({ source: cell.source, shown: cell.text }));
  }

  async function save() {
    const { draft, starts } = draftOf([...sheet.children].map(readLine));
    await replace({ draft }).catch((error) => {
      showProblems(sheet, starts, error.problems);
      throw error.problems.length ? new Refusal(t("edit.turnedBack")) : error;
    });
    kept.clear();
    go(`/runs/${run.id}/report`);
  }

  const discard = () => {
    kept.clear();
    return redraw();
  };
  const buttons = [
    action("button.primary", t("edit.save"), save),
    action("button", t("edit.insert"), insert),
    action("button.quiet", t("edit.discard"), discard),
  ];
  return [h("p.note", t("edit.hint")), sheet, h("div.buttons.closing", buttons)];
}

/** Unsaved edits come back after a reload, unless the report itself has changed since. */
function sheetOf(saved, kept) {
  const base = draftOf(saved).draft;
  const keep = () => kept.write({ base, lines: [...sheet.children].map(readLine) });
  const lines = kept.read()?.base === base ? kept.read().lines : saved;
  const sheet = h(
    "div.card.sheet",
    { oninput: keep },
    lines.map((line) => withTools(line, keep)),
  );
  keepPlain(sheet);
  return sheet;
}

function withTools(line, changed) {
  const tool = (sign, label, change) => {
    const onclick = () => {
      change()?.querySelector(".stretch").focus();
      changed();
    };
    return h("button.icon", { "aria-label": label, title: label, onclick }, sign);
  };
  const add = () => element.insertAdjacentElement("afterend", withTools(NEW_PARAGRAPH, changed));
  const remove = () => {
    const neighbour = element.previousSibling;
    element.remove();
    return neighbour;
  };
  const element = lineElement(
    line,
    h("div.tools", tool("+", t("edit.add"), add), line.kind !== "title" && tool("×", t("edit.remove"), remove)),
  );
  return element;
}

/** Reaching the button takes the focus from the words, so the place in them is remembered. */
function lastCaret(signal) {
  let last;
  const current = () => {
    const range = getSelection().rangeCount && getSelection().getRangeAt(0);
    if (range && stretchAround(range)) last = range.cloneRange();
    return last && stretchAround(last) && last;
  };
  document.addEventListener("selectionchange", current, { signal });
  // Tab would pass through every later line and move the caret, so Escape leads straight to the buttons.
  const leave = (event) => {
    if (event.key === "Escape" && event.target.matches(".stretch") && current())
      document.querySelector(".closing button").focus();
  };
  document.addEventListener("keydown", leave, { signal });
  return current;
}

function showProblems(sheet, starts, problems) {
  [...sheet.children].forEach((line, at) => {
    const own = problems.filter((problem) => starts.findLastIndex((start) => start <= problem.line) === at);
    fill(
      line.querySelector(".problems"),
      own.map((problem) => h("li", problem.fix)),
    );
  });
  const first = sheet.querySelector(".line:has(.problems li)");
  first?.querySelector(".stretch").focus();
  first?.scrollIntoView({ block: "center" });
}
