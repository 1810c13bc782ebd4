// How a finding's PDF looks. It uses only the fonts that come with Typst.

#let quiet = rgb("#565c64")
#let hairline = 0.4pt + rgb("#c9c6bf")
#let wash = rgb("#f4f2ed")
#let good = rgb("#176439")
#let bad = rgb("#a3261c")
#let warn = rgb("#7a4b00")

// Numbers, by where they come from.
#let result(body) = body
#let plan(body) = underline(stroke: (thickness: 0.4pt, paint: quiet, dash: "densely-dashed"), offset: 1.8pt, body)
#let given(body) = underline(stroke: (thickness: 0.5pt, paint: quiet, dash: "dotted"), offset: 1.8pt, body)

#let muted(body) = text(fill: quiet, body)
#let small-label(body) = text(size: 7.5pt, fill: quiet, tracking: 0.05em, weight: "semibold", upper(body))
#let breakable(word) = word.clusters().chunks(8).map(chunk => chunk.join()).join("\u{200b}")
#let mono(body) = text(font: "DejaVu Sans Mono", size: 0.76em, hyphenate: false, body)
#let hash(digest) = mono(digest)
#let code(source) = mono(source.split(" ").map(word => if word.len() > 36 { breakable(word) } else { word }).join(" "))
#let aside(body, remark) = [#body #text(size: 0.85em, fill: quiet)[(#remark)]]
#let inserted(body) = text(fill: good, underline(offset: 1.8pt, body))
#let deleted(body) = text(fill: bad, strike(body))
#let fault(body) = highlight(fill: bad.lighten(85%), text(fill: bad, body))
#let divider() = line(length: 100%, stroke: hairline)
#let anchor(name) = [#metadata(none)#label(name)]
#let goto(name, body) = link(label(name), body)
#let claim(name, body) = [#body#h(0.1em, weak: true)#super(typographic: false, size: 0.62em, muted(name))]

#let badge(word) = {
  let colour = if word in ("passed", "finished") { good }
    else if word in ("failed", "retracted", "refuted") { bad }
    else if word in ("untestable", "questioned", "narrowed", "superseded", "interrupted", "unfinished") { warn }
    else { black }
  text(fill: colour, weight: "semibold", hyphenate: false, word)
}

#let facts(rows, gap: 0.85em) = if rows.len() > 0 {
  set par(justify: false)
  grid(
    columns: (7em, 1fr), column-gutter: 1em, row-gutter: gap,
    ..rows.map(((name, body)) => (text(fill: quiet, weight: "semibold", name), body)).flatten(),
  )
}

#let formula(tex, body) = math.equation(alt: tex, body.body)

#let equation(number, tex, body) = block(width: 100%, {
  math.equation(block: true, numbering: if number != "" { _ => number }, alt: tex, body.body)
})

#let caption-of(noun, number, body) = [#text(weight: "bold")[#noun #number.] #body]

// Wide tables get smaller type, then a page on its side. Long ones break, and repeat their heading row.
#let data-table(number: none, caption: none, align: (), lengths: (), header: (), ..cells) = {
  let across = lengths.map(length => calc.min(length, 16) + 3).sum()
  let sideways = across > 135
  let size = calc.max(4pt, calc.min(9pt, 9pt * if sideways { 160 } else { 100 } / across))
  let wraps = lengths.sum() + 3 * lengths.len() > 95 and lengths.any(length => length > 22)
  let long = cells.pos().len() > 12 * header.len()
  let content = block(width: 100%, above: 1.5em, below: 1.5em, breakable: long or wraps, {
    set par(justify: false)
    if number != none { block(sticky: true, below: 0.7em, text(size: 9.5pt, caption-of("Table", number, caption))) }
    set text(size: size, number-width: "tabular")
    set std.align(if number == none { left } else { center })
    table(
      columns: lengths.map(length => if wraps and length > 22 { calc.min(length, 80) * 1fr } else { auto }),
      align: align,
      inset: (x: 0.6em, y: 0.45em),
      stroke: (x, y) => (top: if y == 0 { 0.7pt } else if y == 1 { 0.4pt } else if wraps { hairline }),
      table.header(..header.map(strong)),
      ..cells.pos().map(cell => table.cell(breakable: lengths.any(length => length > 600), cell)),
      table.hline(stroke: 0.7pt),
    )
  })
  if sideways { page(flipped: true, content) } else { content }
}

#let drawing(path, alt, width) = if path == none [Evidence withdrawn.] else {
  context {
    let across = width * 156mm
    let fit = calc.min(1, 175mm / measure(image(path, width: across)).height)
    std.align(center, image(path, alt: alt, width: across * fit))
  }
}

// Figures float, as in LaTeX, so that a tall one leaves no hole in the page before it.
#let floating(..style, body) = figure(
  placement: auto, outlined: false, numbering: none, kind: image,
  block(width: 100%, ..style, { set std.align(left); set par(justify: false); body }),
)

#let chart(path, number: 0, alt: "", title: [], takeaway: [], notes: (), source: []) = floating(
  stroke: (y: hairline), inset: (y: 0.9em),
  {
    text(size: 9.5pt, caption-of("Figure", number, [#strong(title) #if takeaway != [] [\ #takeaway]]))
    drawing(path, alt, 66%)
    set text(size: 8pt, fill: quiet)
    facts(notes, gap: 0.55em)
    block(above: 0.7em, source)
  },
)

#let picture(path, number: 0, alt: "", caption: [], source: []) = floating({
  drawing(path, alt, 85%)
  text(size: 9.5pt, caption-of("Figure", number, [#caption #text(size: 8pt, fill: quiet, source)]))
})

#let apparatus(body) = {
  place.flush()
  set text(size: 9.3pt)
  set par(justify: false, spacing: 0.9em)
  show heading.where(level: 1): set text(size: 11.5pt)
  show heading.where(level: 2): set text(size: 9.8pt)
  block(above: 2.6em, below: 0em, sticky: true, line(length: 100%, stroke: 1.2pt))
  body
}

#let finding(
  title: [], plain-title: "", summary: [], plain-summary: "", authors: (), fields: (), site: "", number: "",
  version: "", date: none, url: "", licence: "", lang: "en", region: none, accent: blue, mark: "",
  notices: (), status: (), credit: [], opening: (), body,
) = {
  set document(title: plain-title, author: authors, description: plain-summary, keywords: fields, date: date)
  set text(font: "Libertinus Serif", size: 10.7pt, lang: lang, region: region)
  // Holding lines together can leave a footnote on the page before its mark.
  set text(costs: (widow: 0%, orphan: 0%))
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
      block(width: 100%, stroke: (y: hairline), inset: (y: 0.8em), text(size: 9.5pt, grid(
        columns: (1fr,) * 4, row-gutter: 1.2em, column-gutter: 0.8em,
        ..status.map(((name, words)) => [#small-label(name) \ #words]),
      )))
    }
    if credit != [] { block(text(size: 9pt, fill: quiet, credit)) }
    if opening.len() > 0 {
      block(width: 100%, fill: wash, inset: 1em, radius: 2pt, text(size: 9.8pt, {
        for (name, words) in opening [#strong[#name.] #words #parbreak()]
      }))
    }
    if status.len() > 0 {
      text(size: 8pt, fill: quiet)[
        Plain numbers are checked against result files, #plan[dashed ones] against the plan; #given[dotted ones] are only declared.
      ]
    }
  }
  body
}
