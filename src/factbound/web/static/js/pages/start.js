// The first page: somewhere to drop files.
import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { go } from "../core/router.js";
import { t } from "../core/words.js";
import { dropzone } from "../parts/dropzone.js";

export function startPage({ server }) {
  const upload = async () => (await post("/uploads")).id;
  const promise = (name) => h("li", h("h2", t(`start.${name}`)), h("p", t(`start.${name}.text`)));
  return h(
    "div.start",
    h("h1", t("start.title")),
    h("p.lead", t("start.lead")),
    dropzone({ server, label: t("drop.first"), upload, sent: (id) => go(`/data/${id}`) }),
    h("ul.promises", ["computed", "traceable", "private"].map(promise)),
    h(
      "p.note",
      server.model ? t("model.named", server) : t("model.none"),
      " · ",
      h("a", { href: "/api/docs" }, "HTTP API"),
    ),
  );
}
