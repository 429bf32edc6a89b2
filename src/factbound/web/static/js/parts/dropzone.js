// Takes files by drop or by choice, and sends them to a data set.
import { put, Refusal } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/words.js";
import { attempt } from "./actions.js";

export const filePath = (upload, name) => `/uploads/${upload}/files/${encodeURIComponent(name)}`;

/** `upload()` gives the data set's id. `sent(id)` is called if any file arrived, even when a later one is refused. */
export function dropzone({ server, label, upload, sent }) {
  const hint = t("drop.hint", { count: server.max_upload_mb });
  const status = h("span.note", { role: "status" }, hint);

  async function send(files) {
    const large = files.find((file) => file.size > server.max_upload_mb * 2 ** 20);
    if (large) throw new Refusal(t("drop.large", { name: large.name, count: server.max_upload_mb }));
    const id = await upload();
    let arrived;
    try {
      for (const file of files) {
        status.textContent = t("drop.sending", { name: file.name });
        arrived = await put(filePath(id, file.name), file);
      }
    } finally {
      status.textContent = hint;
      if (arrived) await sent(id);
    }
  }

  const take = ([...files]) => {
    zone.classList.remove("over");
    input.value = "";
    if (files.length) attempt(zone, () => send(files));
  };
  const input = h("input.unseen", { type: "file", multiple: true, onchange: () => take(input.files) });
  const dragging = {
    ondragover: () => zone.classList.add("over"),
    ondragleave: () => zone.classList.remove("over"),
    ondrop: (event) => take(event.dataTransfer.files),
  };
  const zone = h("label.dropzone", dragging, input, h("strong", label), status);
  return zone;
}
