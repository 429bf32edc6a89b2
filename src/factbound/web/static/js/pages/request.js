// The request, and the definitions that go with it.
import { get, post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { go } from "../core/router.js";
import { unsent } from "../core/unsent.js";
import { lang, t } from "../core/words.js";
import { action, textBox } from "../parts/actions.js";
import { columnMeanings, companyDefinitions } from "../parts/definitions.js";
import { card, modelNeeded, stepper } from "../parts/frame.js";
import { readingOf } from "../parts/reading.js";

export async function requestPage({ server, id }) {
  const [reading, { text }] = await Promise.all([
    get(`/uploads/${id}`).then(readingOf),
    get(`/uploads/${id}/definitions`),
  ]);
  const request = requestField(id, reading.requests);
  const columns = columnMeanings(id, reading.tables);
  const company = companyDefinitions(id, text);
  const languages = ["en", "ko"].map((code) => h("option", { value: code }, t(`language.${code}`)));
  const keptLanguage = unsent(id, "language");
  const language = h(
    "select",
    { value: keptLanguage.read() ?? lang, onchange: () => keptLanguage.write(language.value) },
    languages,
  );

  async function start() {
    await Promise.all([columns.save(), company.save()]);
    const run = await post("/runs", { upload: id, request: request.box.value.trim(), lang: language.value });
    go(`/runs/${run.id}`);
  }

  return [
    stepper(server, "request"),
    h("h1", t("request.title")),
    h(
      "section.card.stack",
      request.element,
      h("label.inline", t("request.language"), language),
      !server.model && modelNeeded(t("model.request")),
    ),
    h(
      "div.pair",
      card(
        t("meanings.title"),
        h("p.note", t("meanings.hint")),
        columns.element,
        server.model && draftButton(id, columns, company, request),
      ),
      card(t("company.title"), h("p.note", t("company.hint")), company.element),
    ),
    h(
      "div.buttons.closing",
      action("button.primary", t(server.model ? "request.plan" : "request.report"), start),
      h("a.button.quiet", { href: `#/data/${id}` }, t("request.back")),
    ),
  ];
}

function requestField(id, suggested) {
  const kept = unsent(id, "request");
  const drafted = unsent(id, "suggestions");
  const { box, field } = textBox(t("request.label"), {
    kept,
    maxLength: 10_000,
    placeholder: t("request.placeholder"),
  });
  const suggestions = h("div.suggestions", { role: "group", "aria-label": t("request.suggested") });
  const pick = (text) => {
    kept.write((box.value = text));
    box.focus();
  };
  const suggest = () => {
    const texts = new Set([...(drafted.read() ?? []), ...suggested]);
    fill(
      suggestions,
      [...texts].map((text) => h("button", { onclick: () => pick(text) }, text)),
    );
  };
  const prefill = (draft) => {
    drafted.write(draft.requests);
    suggest();
  };
  suggest();
  return { box, element: [field, suggestions], prefill, wasDrafted: () => drafted.read() !== null };
}

/** The model fills only what is blank. It is asked unbidden once, and only if nobody has described the columns. */
function draftButton(id, columns, company, request) {
  const status = h("span.note", { role: "status" });
  const button = action("button", t("meanings.draft"), async () => {
    const draft = await post(`/uploads/${id}/description?lang=${lang}`);
    for (const part of [columns, company, request]) part.prefill(draft);
    status.textContent = t("meanings.drafted");
  });
  if (columns.isBlank() && !request.wasDrafted()) button.click();
  return h("div.buttons", button, status);
}
