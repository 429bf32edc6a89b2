// A modal dialog, and the question asked before something is deleted.
import { h } from "../core/dom.js";
import { t } from "../core/words.js";

/** `content(answer)` gives its elements. Resolves with what `answer` was given, or with nothing if dismissed. */
export function dialog(title, content) {
  return new Promise((resolve) => {
    let given;
    const answer = (value) => {
      given = value;
      box.close();
    };
    const onclose = () => {
      box.remove();
      resolve(given);
    };
    const head = h("header.spread", h("h2", title), h("button.quiet", { onclick: () => answer() }, t("close")));
    const box = h("dialog", { "aria-label": title, onclose }, head, content(answer));
    document.body.append(box);
    box.showModal();
  });
}

export const confirmDeletion = (title, consequence) =>
  dialog(title, (answer) => [
    h("p", consequence),
    h(
      "div.buttons",
      h("button.danger", { onclick: () => answer(true) }, t("delete.confirm")),
      h("button", { onclick: () => answer(false) }, t("delete.keep")),
    ),
  ]);
