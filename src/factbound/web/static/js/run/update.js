// Two ways to a newer report: have it revised, or rebuild it on new data.
import { get, post, put } from "../core/api.js";
import { h } from "../core/dom.js";
import { go } from "../core/router.js";
import { unsent } from "../core/unsent.js";
import { t } from "../core/words.js";
import { textForm } from "../parts/actions.js";
import { dropzone } from "../parts/dropzone.js";
import { card, modelNeeded } from "../parts/frame.js";

export function updateTab({ server, run }) {
  const sent = (id) => go(`/data/${id}?refresh=${run.id}`);
  return h(
    "div.pair.even",
    card(t("revise.title"), server.model ? revisionForm(run) : modelNeeded(t("model.revise"))),
    card(
      t("refresh.title"),
      h("p.note", t("refresh.hint")),
      dropzone({ server, label: t("drop.newer"), upload: () => uploadLike(run.upload), sent }),
    ),
  );
}

/** The instruction is kept until a new version exists, so a revision that fails can be tried again. */
const revisionForm = (run) =>
  textForm({
    label: t("revise.label"),
    placeholder: t("revise.placeholder"),
    button: t("revise.send"),
    primary: true,
    kept: unsent(run.id, `revision-${run.versions}`),
    send: (instruction) => post(`/runs/${run.id}/revise`, { instruction }).then(() => go(`/runs/${run.id}`)),
  });

/** New data is read as the old was, with the same columns counted as personal. */
async function uploadLike(earlier) {
  const { choices } = await get(`/uploads/${earlier}`);
  const { id } = await post("/uploads");
  await put(`/uploads/${id}/choices`, choices);
  return id;
}
