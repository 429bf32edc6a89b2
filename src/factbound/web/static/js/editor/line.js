// One line of the draft. Hidden parts stand between the editable stretches, where no keystroke can reach them.
import { h } from "../core/dom.js";
import { t } from "../core/words.js";
import { sourceOf, wordsOf } from "./source.js";

const KINDS = [
  "title",
  "heading",
  "subheading",
  "bullet",
  "number",
  "kpi",
  "action",
  "define",
  "note",
  "warning",
  "chart",
  "table",
  "figure",
];

export const chip = ({ source, shown }) =>
  h("span.chip", { contentEditable: "false", "data-source": source, title: t("edit.locked") }, shown);

export function lineElement({ kind, parts, continues }, tools) {
  const name = KINDS.find((known) => known === kind.replace("@", "")) ?? "text";
  const label = t(`kind.${name}`);
  const words = h("div.words", { onclick: (event) => event.target === words && caretToEnd(words) });
  for (const part of parts) {
    if (part.shown === "") {
      words.append(h("span.fixed", { "data-source": part.source }), stretch(label));
    } else {
      words.lastChild.append(part.shown === null ? wordsOf(part.source) : chip(part));
    }
  }
  const data = { "data-kind": kind, "data-continues": continues };
  return h(`div.line.is-${name}`, data, h("span.kind.note", label), words, tools, h("ul.problems"));
}

const stretch = (label) => h("span.stretch", { contentEditable: "true", role: "textbox", "aria-label": label });

function caretToEnd(words) {
  if (!words.contains(document.activeElement))
    getSelection().collapse(words.lastChild, words.lastChild.childNodes.length);
}

export function readLine(element) {
  const parts = [...element.querySelector(".words").children].flatMap(partsOf);
  return { kind: element.dataset.kind, continues: element.dataset.continues === "true", parts };
}

function partsOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return [{ source: sourceOf(node.data), shown: null }];
  if ("source" in node.dataset) return [{ source: node.dataset.source, shown: node.textContent }];
  node.normalize();
  return [...node.childNodes].flatMap(partsOf);
}

/** Lets in words alone: no new lines, no formatting and no markup. Figures that were cut can be pasted back. */
export function keepPlain(sheet) {
  let copied = {};
  sheet.addEventListener("beforeinput", (event) => {
    if (/^(format|insert(Paragraph|LineBreak|FromDrop)|deleteByDrag)/.test(event.inputType)) event.preventDefault();
  });
  for (const kind of ["copy", "cut"]) {
    sheet.addEventListener(kind, () => {
      if (getSelection().rangeCount)
        copied = { text: oneLine(String(getSelection())), nodes: getSelection().getRangeAt(0).cloneContents() };
    });
  }
  sheet.addEventListener("paste", (event) => {
    event.preventDefault();
    const text = oneLine(event.clipboardData.getData("text/plain"));
    const isOwn =
      text === copied.text && copied.nodes.querySelector(".chip") && !copied.nodes.querySelector(".stretch");
    if (isOwn) insertAt(getSelection().getRangeAt(0), copied.nodes.cloneNode(true));
    else document.execCommand("insertText", false, text); // Unlike a change to the nodes, this can be undone.
  });
}

const oneLine = (text) => text.replace(/\s+/g, " ");

export function stretchAround({ commonAncestorContainer: node }) {
  const element = node instanceof Element ? node : node.parentElement;
  return element?.closest(".chip") ? null : element?.closest(".stretch");
}

export function insertAt(range, content) {
  const place = stretchAround(range);
  if (!place) return;
  range.deleteContents();
  range.insertNode(content);
  place.focus();
  getSelection().collapse(range.endContainer, range.endOffset);
  place.dispatchEvent(new Event("input", { bubbles: true }));
}
