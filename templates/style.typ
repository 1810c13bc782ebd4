// How a finding's PDF looks. Unless the workspace sets a font, it uses only those that come with Typst.

#let quiet = rgb("#565c64")
#let hairline = 0.4pt + rgb("#c9c6bf")
#let wash = rgb("#f4f2ed")
#let good = rgb("#176439")
#let bad = rgb("#a3261c")
#let warn = rgb("#7a4b00")

// Numbers, by where they come from.
#let result(body) = body
#let dashes = (plan: (thickness: 0.4pt, paint: quiet, dash: "densely-dashed"), given: (thickness: 0.5pt, paint: quiet, dash: "dotted"))
#let plan(body) = underline(stroke: dashes.plan, offset: 1.8pt, body)
#let given(body) = underline(stroke: dashes.given, offset: 1.8pt, body)
#let unsourced(body) = text(fill: quiet)[#body#super[?]]

#let muted(body) = text(fill: quiet, body)
#let small-label(body) = text(size: 7.5pt, fill: quiet, tracking: 0.05em, weight: "semibold", upper(body))
#let breakable(word) = word.clusters().chunks(8).map(chunk => chunk.join()).join("\u{200b}")
#let mono(body) = text(font: "DejaVu Sans Mono", size: 0.76em, hyphenate: false, body)
#let hash(digest) = mono(digest)
#let code(source) = mono(source.split(" ").map(word => if word.len() > 36 { breakable(word) } else { word }).join(" "))
#let aside(body, remark) = [#body #text(size: 0.85em, fill: quiet)[(#remark)]]
#let underlined(body) = underline(offset: 3pt, stroke: 0.5pt, body)
#let inserted(body) = text(fill: good, underline(offset: 1.8pt, body))
#let deleted(body) = text(fill: bad, strike(body))
#let fault(body) = highlight(fill: bad.lighten(85%), text(fill: bad, body))
#let divider() = line(length: 100%, stroke: hairline)
#let anchor(name) = [#metadata(none)#label(name)]
#let goto(name, body) = link(label(name), body)
#let claim(name, body) = [#body#h(0.1em, weak: true)#super(typographic: false, size: 0.62em, muted(name))]

#let badge(word) = {
  let colour = if word in ("passed", "finished") { good }
    else if word in ("failed", "retracted", "refuted", "retracted in part", "refuted in part") { bad }
    else if word in ("untestable", "questioned", "narrowed", "superseded", "interrupted", "unfinished") { warn }
    else { black }
  text(fill: colour, weight: "semibold", hyphenate: false, word)
}

#let facts(rows, gap: 0.85em) = if rows.len() > 0 {
  set par(justify: false)
  // A name too long for its column breaks after a sign, or else anywhere.
  let fitted(name) = name.replace(regex("\\S{13,}"), word => {
    word.text.replace(regex("[^_./-]{1,10}[_./-]?"), part => part.text + "\u{200b}")
  })
  grid(
    columns: (7em, 1fr), column-gutter: 1em, row-gutter: gap,
    ..rows.map(((name, body)) => (text(fill: quiet, weight: "semibold", fitted(name)), body)).flatten(),
  )
}

// A formula looks like its least checked number. No underline is drawn below maths, so it gets a box with one side.
#let marked(origin, tex, body) = {
  let boxed = box.with(math.equation(block: body.block, alt: tex, body.body))
  math.equation(block: body.block, alt: tex, if origin == "unsourced" { unsourced(boxed()) } else {
    boxed(stroke: (bottom: dashes.at(origin)), outset: (bottom: 2.6pt))
  })
}
#let formula(tex, body) = math.equation(alt: tex, body.body)

// An equation too wide for the page is set smaller, and keeps clear of its number.
#let equation(number, tex, body) = block(width: 100%, layout(room => {
  let spare = room.width - if number == "" { 0pt } else { 56pt }
  set text(size: calc.min(1, spare / calc.max(1pt, measure(body).width)) * 1em)
  math.equation(block: true, numbering: if number != "" { _ => number }, alt: tex, body.body)
}))

#let caption-of(noun, number, body) = [#text(weight: "bold")[#noun #number.] #body]

#let tallest = 185mm
#let widest = 156mm

// Figures would come between the pieces of a broken table, so a numbered one that fits a page stays whole. A tall one
// of short cells floats, and so leaves no hole.
#let kept-whole(is-numbered, may-float, body) = context {
  let whole = block.with(width: 100%, above: 1.5em, below: 1.5em, body)
  let height = if is-numbered { measure(whole(), width: widest).height }
  if height == none or height > tallest { whole() }
  else if height > 75mm and may-float and figure.placement == auto and here().page() > 1 {
    place(auto, float: true, align(left, whole()))
  } else { whole(breakable: false) }
}

// A wide table comes in parts, one under another. A long one breaks, and repeats its heading row.
#let data-table(number: none, caption: [], ..parts) = kept-whole(number != none, parts.at(0).widths == (), {
  set par(justify: false)
  if number != none { block(sticky: true, below: 0.7em, text(size: 9.5pt, caption-of("Table", number, caption))) }
  for part in parts.pos() {
    let wraps = part.widths.len() > 0
    let long = part.cells.len() > 12 * part.align.len()
    let heads = part.at("heads", default: 1)
    set text(size: 9pt * part.scale, number-width: "tabular")
    set table.cell(breakable: "has-tall-cells" in part)
    block(breakable: long or wraps, table(
      columns: if wraps { part.widths } else { part.align.len() },
      align: part.align,
      inset: (x: 0.6em, y: 0.45em),
      stroke: (x, y) => (top: if y == 0 { 0.7pt } else if y == heads { 0.4pt } else if wraps or y < heads { hairline }),
      ..if heads > 0 { (table.header(..if "heads" in part { part.header } else { part.header.map(strong) }),) },
      ..part.cells,
      table.hline(stroke: 0.7pt),
    ))
  }
})
// One with merged cells, or with other than one row of headings, which come in bold already.
#let grouped-table = data-table

#let one-panel = 345pt
#let drawing(path, alt, width) = if path == none [Evidence withdrawn.] else {
  align(center, image(path, alt: alt, width: width))
}

// Figures float, so that a tall one leaves no hole; on the first page only downwards, which keeps the title on top.
#let floating(path, ..style, body) = context {
  let whole = block(width: 100%, ..style, { set align(left); set par(justify: false); body })
  let room() = page.height - 26mm - 1.5em.to-absolute() - locate(<last-figure>).position().y
  let fits() = measure(whole, width: widest).height < room()
  let side = if figure.placement == none { none }
    else if figure.placement == top { if not fits() { top } }
    else if here().page() == 1 { bottom } else { auto }
  figure(placement: side, outlined: false, numbering: none, kind: image, alt: if path == none { "Withdrawn" }, whole)
}

// Near the end of the text, each figure stands where it was written. The last waits for the next page if it must.
#let without-floats(body) = { place.flush(); set figure(placement: none); body }
#let last-figure(body) = { place[#metadata(none)<last-figure>]; set figure(placement: top); body }

#let lead-in(body) = block(sticky: true, width: 100%, par(body))

// `shape` is the drawing's height over its width.
#let chart(path, number: 0, alt: "", title: [], takeaway: [], notes: (), shape: 1, source: []) = floating(
  path, stroke: (top: hairline), inset: (top: 0.9em),
  {
    text(size: 9.5pt, caption-of("Figure", number, [#strong(title) #if takeaway != [] [\ #takeaway]]))
    // Lettering is of one size in every chart, so a wider drawing is set wider.
    context drawing(path, alt, if path != none {
      calc.min(103mm * (measure(image(path)).width / one-panel), widest, tallest / shape)
    })
    set text(size: 8pt, fill: quiet)
    facts(notes, gap: 0.55em)
    block(above: 0.7em, source)
  },
)

// A picture keeps its own size unless the page is too small for it.
#let picture(path, number: 0, alt: "", caption: [], source: [], width: none) = floating(path, {
  context {
    let own = if path == none { (width: 1pt, height: 1pt) } else { measure(image(path)) }
    drawing(path, alt, own.width * calc.min(
      if width == none { 1 } else { width * widest / own.width }, widest / own.width, tallest / own.height,
    ))
  }
  text(size: 9.5pt, caption-of("Figure", number, [#caption #text(size: 8pt, fill: quiet, source)]))
})
#let sized-picture = picture

#let apparatus(body) = {
  place.flush()
  set text(size: 9.3pt)
  set par(justify: false, spacing: 0.9em)
  show heading.where(level: 1): set text(size: 11.5pt)
  show heading.where(level: 2): set text(size: 9.8pt)
  block(above: 2.6em, below: 0em, sticky: true, line(length: 100%, stroke: 1.2pt))
  body
}

#let number-key(has-unsourced: false) = text(size: 8pt, fill: quiet)[
  Plain numbers are checked against result files, #plan[dashed ones] against the plan; #given[dotted ones] are only
  declared#if has-unsourced [, and #unsourced[grey ones] have no source].
  Names, dates and a formula’s own constants are not checked.
]

#let finding(
  title: [], plain-title: "", summary: [], plain-summary: "", authors: (), fields: (), site: "", number: "",
  version: "", date: none, url: "", licence: "", lang: "en", region: none, accent: blue, mark: "",
  font: "", has-numbers: false, notices: (), status: (), credit: [], opening: (), body,
) = {
  set document(title: plain-title, author: authors, description: plain-summary, keywords: fields, date: date)
  set text(font: (font, "Libertinus Serif").filter(name => name != ""), size: 10.7pt, lang: lang, region: region)
  // Holding lines together can leave a footnote on the page before its mark.
  set text(costs: (widow: 0%, orphan: 0%))
  set figure(placement: auto)
  show figure: set block(above: 1.5em, below: 1.5em)
  set smartquote(enabled: false)
  set par(justify: true, leading: 0.62em, spacing: 1.05em)
  set list(indent: 0.4em, spacing: 0.8em)
  set enum(indent: 0.4em, spacing: 0.8em)
  set page(
    paper: "a4", margin: (x: 27mm, top: 28mm, bottom: 26mm),
    header: text(size: 8.5pt, fill: quiet)[
      #site · #number · #version #h(1fr) #text(fill: bad, weight: "bold", size: 10pt, tracking: 0.08em, mark)
    ],
    footer: text(size: 8.5pt, fill: quiet)[
      #(url, licence).filter(part => part != "").join(" · ") #h(1fr) #context counter(page).display()
    ],
    background: if mark == "RETRACTED" { rotate(-45deg, text(size: 84pt, fill: bad.lighten(90%), weight: "bold", mark)) },
  )
  show heading: set block(above: 1.5em, below: 0.75em)
  show heading: set par(justify: false)
  show heading.where(level: 1): set text(size: 13pt)
  show heading.where(level: 2): set text(size: 11pt)
  show link: set text(fill: accent)
  show raw.where(block: true): it => block(width: 100%, fill: wash, inset: 0.8em, radius: 2pt, it)
  show quote: it => block(stroke: (left: 1.5pt + hairline.paint), inset: (left: 1em, y: 0.3em), it.body)
  // Typst strikes out text alone.
  show strike: it => {
    show math.equation.where(block: false): maths => context {
      box(place(dy: -0.27em, line(length: measure(maths).width, stroke: 0.5pt + text.fill))) + maths
    }
    it
  }
  show footnote.entry: set text(size: 8.3pt)

  {
    set par(justify: false)
    for (kind, words) in notices {
      let colour = if kind == "retracted" { bad } else { warn }
      block(width: 100%, fill: colour.lighten(90%), inset: 0.8em, radius: 2pt, text(fill: colour, words))
    }
    block(below: 1em, small-label((number, ..fields).join(" · ")))
    block(below: 1.2em, { set par(leading: 0.42em); text(size: 21pt, weight: "bold", hyphenate: false, title) })
    if authors.len() > 0 { block(below: 1.2em, authors.join(", ")) }
    if summary != [] { block(below: 1.3em, text(size: 11.8pt, summary)) }
    if status.len() > 0 {
      block(width: 100%, stroke: (y: hairline), inset: (y: 0.8em), text(size: 9.5pt, context {
        // What would be a tall narrow column gets a row of its own, below the others.
        let is-long((name, words)) = measure(words).width > 60mm
        let short = status.filter(fact => not is-long(fact))
        let count = if short.len() in (5, 9, 10) { 5 } else { 4 }
        let cell((name, words)) = [#small-label(name) \ #words]
        grid(
          columns: (1fr,) * count, row-gutter: 1.2em, column-gutter: 0.8em,
          ..short.map(cell), ..status.filter(is-long).map(fact => grid.cell(x: 0, colspan: count, cell(fact))),
        )
      }))
    }
    if credit != [] { block(text(size: 9pt, fill: quiet, credit)) }
    if opening.len() > 0 {
      block(width: 100%, fill: wash, inset: 1em, radius: 2pt, text(size: 9.8pt, {
        for (name, words) in opening [#strong[#name.] #words #parbreak()]
      }))
    }
    if has-numbers { number-key() }
  }
  body
}
