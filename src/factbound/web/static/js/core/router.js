// The address says which page is shown, so a reload or a shared link opens the same one.
import { Refusal } from "./api.js";
import { fill, h } from "./dom.js";
import { t } from "./words.js";

const SLOW_MS = 300;
const main = document.querySelector("main");
let drawPage;
let current = new AbortController();

/** `draw({ path, query, signal })` gives a page's elements. The signal fires when the page is left. */
export function startRouter(draw) {
  drawPage = draw;
  addEventListener("hashchange", open);
  open();
}

export function go(path) {
  location.hash = path;
}

/** Draws the page again from the server's state, and keeps the focus where it was. */
export async function redraw() {
  const focused = document.activeElement.id;
  if ((await show()) && focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

async function open() {
  if (!(await show())) return;
  scrollTo(0, 0);
  main.querySelector("h1").focus({ preventScroll: true });
}

async function show() {
  current.abort();
  const { signal } = (current = new AbortController());
  const [address, query] = location.hash.slice(2).split("?");
  const slow = setTimeout(() => main.setAttribute("aria-busy", true), SLOW_MS);
  const page = await drawPage({ path: address.split("/"), query: new URLSearchParams(query), signal }).catch(failure);
  clearTimeout(slow);
  if (signal.aborted) return false;
  main.removeAttribute("aria-busy");
  fill(main, page);
  const heading = main.querySelector("h1");
  heading.tabIndex = -1;
  document.title = `${heading.textContent} · Factbound`;
  return true;
}

function failure(error) {
  if (!(error instanceof Refusal)) console.error(error);
  return [h("h1", t("error.title")), h("p.lead", error.message), h("button", { onclick: redraw }, t("error.retry"))];
}
