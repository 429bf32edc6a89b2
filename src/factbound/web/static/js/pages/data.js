// The files of a data set, and how each was read. With ?refresh=RUN, they are new data for that run's report.
import { get, post, put, remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { go, redraw } from "../core/router.js";
import { forget } from "../core/unsent.js";
import { t } from "../core/words.js";
import { action, attempt } from "../parts/actions.js";
import { problemPanel, readingOptions, withoutFlags } from "../parts/choices.js";
import { confirmDeletion } from "../parts/dialog.js";
import { dropzone, filePath } from "../parts/dropzone.js";
import { stepper } from "../parts/frame.js";
import { forgetReading, readingOf } from "../parts/reading.js";
import { cells, table } from "../parts/table.js";

export async function dataPage({ server, id, query }) {
  const upload = await get(`/uploads/${id}`);
  const { tables, problem } = upload.files.length ? await readingOf(upload) : { tables: [] };
  const earlier = query.get("refresh");
  const choose = async (changes) => {
    await put(`/uploads/${id}/choices`, Object.assign(upload.choices, changes));
    await redraw();
  };
  const sent = () => {
    forgetReading();
    return redraw();
  };
  return [
    !earlier && stepper(server, "data"),
    h("h1", t("data.title")),
    tables.length > 0 && h("p.lead", t("data.lead")),
    h("div.files", fileList(upload), dropzone({ server, label: t("drop.more"), upload: () => id, sent })),
    problem && problemPanel(problem, choose),
    tables.map((found) => tableCard(found, upload.choices, choose)),
    readingOptions(upload.choices, choose),
    h(
      "div.buttons.closing",
      tables.length > 0 && nextStep(id, earlier),
      action("button.quiet", t("data.discard"), () => discard(id)),
    ),
  ];
}

function fileList({ id, files }) {
  const item = (name) => {
    const takeOut = () => remove(filePath(id, name)).then(redraw);
    return h("li", h("span", name), action("button.icon", "×", takeOut, { "aria-label": t("remove.named", { name }) }));
  };
  return h("ul", files.map(item));
}

function tableCard(found, choices, choose) {
  const size = [t("rows", { count: found.rows }), t("columns", { count: found.columns.length }), found.source];
  const heading = (column) => [
    h("span.name", column.name),
    h("span.note", t(`type.${column.type}`), column.nulls > 0 && ` · ${t("data.missing", { count: column.nulls })}`),
    personalSwitch(`${found.name}.${column.name}`, column.personal, choices, choose),
  ];
  const personal = found.columns.filter((column) => column.personal).map((column) => column.name);
  return h(
    "section.card.stack.preview",
    h("header.spread", h("h2", found.name), h("span.note", size.join(" · "))),
    found.notes.length > 0 &&
      h(
        "ul.notes",
        found.notes.map((note) => h("li", withoutFlags(note))),
      ),
    table(found.name, found.columns.map(heading), cells(found.preview)),
    h("p.note", personal.length ? t("data.hidden", { names: personal.join(", ") }) : t("data.noneHidden")),
  );
}

function personalSwitch(column, checked, choices, choose) {
  const listed = (names, wanted) => [...names.filter((name) => name !== column), ...(wanted ? [column] : [])];
  const save = () =>
    choose({ personal: listed(choices.personal, box.checked), reveal: listed(choices.reveal, !box.checked) });
  const label = `${t("data.personal")}: ${column}`;
  const box = h("input", {
    type: "checkbox",
    id: `personal-${column}`,
    checked,
    "aria-label": label,
    onchange: () => attempt(box, save),
  });
  return h("label.personal", box, t("data.personal"));
}

function nextStep(id, earlier) {
  if (!earlier) return h("a.button.primary", { href: `#/request/${id}` }, t("data.continue"));
  return action("button.primary", t("refresh.start"), async () => {
    const run = await post(`/runs/${encodeURIComponent(earlier)}/refresh`, { upload: id });
    go(`/runs/${run.id}`);
  });
}

async function discard(id) {
  if (!(await confirmDeletion(t("data.discard"), t("data.discard.text")))) return;
  await remove(`/uploads/${id}`);
  forget(id);
  go("/");
}
