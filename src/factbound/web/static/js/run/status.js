// What several pages ask about a run.
import { t } from "../core/words.js";

export const isBusy = (run) => ["queued", "working"].includes(run.status);

export const titleOf = (run) => run.request || t("run.untitled", run);
