// The finished report, its downloads, and a check of its figures.
import { post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { t } from "../core/words.js";
import { action } from "../parts/actions.js";

const FORMAT_NAMES = { docx: "Word", pdf: "PDF", pptx: "PowerPoint", xlsx: "Excel", html: "HTML" };

export function reportTab({ run }) {
  const address = (format) => `/api/runs/${run.id}/report.${format}`;
  const formats = Object.entries(FORMAT_NAMES).filter(([format]) => run.formats.includes(format));
  const downloads = formats.map(([format, name]) =>
    h("a.button", { href: address(format), download: "" }, h("span", { "aria-hidden": true }, "↓"), name),
  );
  const page = `${address("html")}?inline=true`;
  const verdict = h("div", { role: "status" });
  const verify = async () => fill(verdict, verification(await post(`/runs/${run.id}/verify`)));
  return [
    h(
      "div.spread.toolbar",
      h("div.buttons.downloads", h("span.note", t("report.download")), downloads),
      h(
        "div.buttons",
        action("button.quiet", t("report.verify"), verify),
        h("a.button.quiet", { href: page, target: "_blank" }, t("report.open")),
      ),
    ),
    verdict,
    h("iframe.report", { sandbox: "allow-scripts", title: t("tab.report"), src: page }),
  ];
}

function verification({ facts, changed_data, wrong_facts, wrong_figures, not_replayed }) {
  const faults = [...changed_data, ...Object.entries(wrong_facts).map((pair) => pair.join(": ")), ...wrong_figures];
  if (faults.length)
    return h(
      "div.warning",
      h("p", t("report.faulty")),
      h(
        "ul",
        faults.map((fault) => h("li", fault)),
      ),
    );
  const skipped = not_replayed.length;
  return h(
    "p.aside",
    t("report.verified", { count: facts - skipped }),
    skipped > 0 && ` ${t("report.skipped", { count: skipped })}`,
  );
}
