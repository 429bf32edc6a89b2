// Starts the app: the navigation, and which page each address shows.
import { get } from "./core/api.js";
import { fill, h } from "./core/dom.js";
import { startRouter } from "./core/router.js";
import { lang, switchLanguage, t } from "./core/words.js";
import { dataPage } from "./pages/data.js";
import { historyPage } from "./pages/history.js";
import { requestPage } from "./pages/request.js";
import { runPage } from "./pages/run.js";
import { startPage } from "./pages/start.js";

const PAGES = new Map([
  ["data", dataPage],
  ["request", requestPage],
  ["runs", runPage],
  ["history", historyPage],
]);
let server;

function drawNavigation(section) {
  const link = (name, label) => h("a", { href: `#/${name}`, "aria-current": name === section && "page" }, label);
  fill(
    document.querySelector(".masthead nav"),
    link("", t("nav.new")),
    link("history", t("nav.history")),
    h("button.quiet", { lang: lang === "en" ? "ko" : "en", onclick: switchLanguage }, t("nav.language")),
  );
}

document.documentElement.lang = lang;
// A file dropped beside its target would otherwise replace the app.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
startRouter(async ({ path: [section, id, tab], ...place }) => {
  drawNavigation(section);
  server ??= await get("/server");
  return (PAGES.get(section) ?? startPage)({ server, id: encodeURIComponent(id), tab, ...place });
});
