// Buttons and forms that wait for the server, and the message that says how it went.
import { Refusal } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/words.js";

const toast = document.getElementById("toast");
const clearToast = () => fill(toast);
addEventListener("hashchange", clearToast);

/** Runs `work` once at a time, with `control` marked busy. A refusal is shown in `place`, or else as a toast. */
export async function attempt(control, work, place) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  fill(place ?? toast);
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const close = !place && h("button.quiet", { onclick: clearToast }, t("close"));
    fill(place ?? toast, h("p.warning", h("span", error.message), close));
  } finally {
    control.ariaBusy = null;
  }
}

export function action(selector, label, work, properties = {}) {
  const button = h(selector, { type: "button", onclick: () => attempt(button, work), ...properties }, label);
  return button;
}

/** A labelled box whose text survives a reload, if it is given somewhere to be `kept`. */
export function textBox(label, { kept, value = "", hint, code, ...properties }) {
  const box = h(code ? "textarea.code" : "textarea", {
    rows: 3,
    spellcheck: !code,
    value: kept?.read() ?? value,
    oninput: () => kept?.write(box.value),
    ...properties,
  });
  return { box, field: h("label.field", h("span.label", label), hint && h("span.note", hint), box) };
}

/** One box and its button. Ctrl+Enter sends too. */
export function textForm({ label, button, primary, send, ...options }) {
  const { box, field } = textBox(label, { required: true, ...options });
  const submit = h(primary ? "button.primary" : "button", button);
  const refusal = h("div", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(submit, () => send(box.value, box), refusal);
  };
  const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit();
  const form = h("form.stack", { onsubmit, onkeydown }, field, refusal, h("div.buttons", submit));
  return form;
}
