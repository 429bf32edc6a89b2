// Lays out the JSON that content.py makes. Its strings are only ever shown: nothing here evaluates one.
#let data = json(bytes(sys.inputs.report))
#let (ink, navy, muted, rule, grid: faint, panel, accent, contrast, warning_panel) = (
  data.colours.pairs().map(((name, value)) => (name, rgb(value))).to-dict()
)
#let margin = 60pt
#let korean = data.lang == "ko"

#set document(title: data.name, author: "Factbound", date: none)
#set text(font: data.fonts, size: if korean { 10pt } else { 10.5pt }, fill: ink, lang: data.lang)
#set text(top-edge: 0.75em, bottom-edge: -0.25em, cjk-latin-spacing: none, ligatures: false, overhang: false)
#set par(leading: if korean { 0.55em } else { 0.42em }, spacing: 10pt)
#set page(
  paper: "a4",
  margin: (x: (210mm - data.width * 1pt) / 2, y: margin),
  footer: context text(8pt, muted)[#data.footer #h(1fr) #counter(page).display()],
)

// Before 0.15, Typst stands a box on its bottom edge and not on the baseline of its text.
#set box(baseline: 0.25em) if sys.version < version(0, 15)

// A sign stays with its currency.
#show regex("[−+]\p{Sc}"): it => box(it) + sym.wj

// The Korean font has one weight, so its bold is an outline.
#let bold(body) = {
  show regex("[\p{Hangul}\p{Han}\p{Hiragana}\p{Katakana}]+"): it => context text(stroke: text.fill + 0.026em, it)
  text(weight: 600, body)
}

#let evidence-label(number) = label("evidence-" + str(number))

#let run(it) = if "mark" in it {
  let raised = context text(6.5pt, muted, weight: 400, baseline: -0.34 * text.size, it.text)
  [#sym.wj#link(evidence-label(it.mark), raised)<mark>]
} else {
  let body = if it.bold { bold(it.text) } else { it.text }
  if it.italic { body = emph(body) }
  if it.unmeasured { underline(stroke: (paint: muted, thickness: 0.6pt, dash: "dotted"), offset: 2.5pt, body) } else { body }
}

#let words(groups) = for group in groups {
  let body = group.runs.map(run).join()
  if group.keep { box(body) } else { body }
}

#show heading: it => {
  let (size, colour, above) = if it.level == 1 { (15pt, navy, 22pt) } else { (12pt, accent, 16pt) }
  set par(leading: 0.3em)
  block(above: above, below: 8pt, sticky: true, text(size, colour, bold(it.body)))
}
#let side-heading(body) = block(above: 18pt, below: 8pt, sticky: true, text(12pt, navy, bold(body)))

#let callout(bar, fill, body) = block(
  width: 100%, above: 12pt, below: 12pt, inset: 9pt, fill: fill, stroke: (left: 2.25pt + bar), text(0.95em, body),
)

#let paragraph(it) = {
  let body = words(it.line)
  if it.style == "lead" { block(below: 14pt, par(text(1.17em, navy, body))) }
  else if it.style == "note" { par(text(8.5pt, muted, body)) }
  else if it.style == "warning" { callout(contrast, warning_panel, body) }
  else if it.style == "scenario" { callout(accent, panel, body) }
  else { par(body) }
}

#let items(it) = {
  let marker(body) = box(width: 12pt, align(end, text(accent, bold(body))))
  let entries = it.items.map(words)
  if it.style == "bullets" { list(marker: marker[•], tight: false, spacing: 8pt, ..entries) }
  else { enum(numbering: n => marker[#n.], tight: false, spacing: 9pt, ..entries) }
}

#let tiles(it) = block(above: 12pt, below: 14pt, breakable: false, grid(
  columns: (1fr,) * it.across,
  gutter: 6pt,
  ..it.tiles.map(tile => grid.cell(fill: panel, inset: 9pt, {
    set par(leading: 0.3em, spacing: 4pt)
    par(text(it.size * 1pt, navy, bold(words(tile.value))))
    par(text(9.5pt, words(tile.label)))
    par(text(8.5pt, muted, words(tile.note)))
  })),
))

#let exhibit(it, body) = block(above: 14pt, below: 14pt, breakable: it.at("long", default: false), {
  if it.caption != () { block(below: 6pt, sticky: true, text(9.5pt, bold(words(it.caption)))) }
  block(above: 0pt, below: 6pt, body)
  if it.note != () { block(above: 0pt, text(8.5pt, muted, words(it.note))) }
})

#let data-table(it) = {
  set text(it.size * 1pt)
  set par(leading: 0.3em)
  table(
    columns: it.widths.map(width => width * 1pt),
    inset: (x: it.margin * 1pt, y: 4.2pt),
    align: (x, y) => (if it.numeric.at(x) { right } else { left }) + (if y == 0 { bottom } else { top }),
    stroke: none,
    table.header(..it.headers.map(header => table.cell(fill: panel, stroke: (bottom: 1pt + navy), bold(words(header))))),
    ..it.cells.map(cell => {
      let (fill, colour) = if cell.heat == none { (none, ink) } else { cell.heat.map(rgb) }
      table.cell(fill: fill, breakable: false, stroke: (bottom: 0.5pt + faint), text(colour, words(cell.line)))
    }),
  )
}

#let blocks(all, summary: false) = for it in all {
  if it.kind == "heading" and summary { side-heading(words(it.line)) }
  else if it.kind == "heading" { heading(level: it.level, words(it.line)) }
  else if it.sticky { block(width: 100%, sticky: true, paragraph(it)) }
  else if it.kind == "paragraph" { paragraph(it) }
  else if it.kind == "items" { items(it) }
  else if it.kind == "tiles" { tiles(it) }
  else if it.kind == "table" { exhibit(it, data-table(it)) }
  else { exhibit(it, image(bytes(it.svg), format: "svg", width: it.width * 1pt, alt: it.alt)) }
}

#let contents() = block(above: 20pt, breakable: false, {
  block(width: 100%, inset: (bottom: 5pt), below: 7pt, stroke: (bottom: 0.5pt + rule), text(12pt, navy, bold(data.contents)))
  show <mark>: none
  set text(9.5pt)
  set par(leading: 0.5em)
  set outline.entry(fill: text(rule, repeat(gap: 2pt)[.]))
  show outline.entry.where(level: 2): set text(muted)
  outline(title: none, depth: data.levels, indent: 12pt)
})

#let cited((what, value)) = if what == "" { bold(value) } else [#what: #bold(value)]

#let evidence(it) = block(width: 100%, above: 10pt, inset: (left: 24pt, top: 8pt), stroke: (top: 0.5pt + rule), breakable: it.figures.len() > 40, {
  set text(8.5pt)
  set par(leading: 0.35em)
  set block(spacing: 6pt)
  block(sticky: true, {
    place(dx: -24pt, [#text(9.5pt, accent, bold("[" + str(it.number) + "]"))#evidence-label(it.number)])
    text(9.5pt, navy, words(it.description))
    h(4pt) + text(8pt, muted, " " + it.id)
  })
  if it.figures != () { grid(columns: (1fr, 1fr), column-gutter: 12pt, row-gutter: 3.5pt, ..it.figures.map(cited)) }
  show raw: set text(6.5pt, muted, font: ("DejaVu Sans Mono", ..data.fonts))
  block(width: 100%, fill: panel, inset: 5pt, raw(it.formula))
  block(text(8pt, it.details.map(((name, value)) => text(muted, name + ": ") + value).join(h(12pt))))
})

#let front = {
  block(width: 100%, inset: (top: 8pt, bottom: 11pt), below: 16pt, stroke: (bottom: 1.5pt + accent), {
    set par(leading: 0.22em)
    par(text(24pt, navy, bold(words(data.title))))
    par(text(muted, words(data.subtitle)))
  })
  blocks(data.summary, summary: true)
}

// The contents close page one where they fit, and otherwise open page two.
#front
#context if data.levels > 0 {
  let listing = contents()
  let fits = measure(front + listing, width: data.width * 1pt).height < page.height - 2 * margin
  if fits { listing }
  pagebreak(weak: true)
  if not fits { listing }
}
#blocks(data.body)
#for it in data.evidence { evidence(it) }
