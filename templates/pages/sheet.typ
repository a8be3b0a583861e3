<# The PDF sheet and, with sheet.solved, its worked solutions. Each printed value is a Typst expression. #>
#set document(title: << sheet.title >>, date: none)
#set text(font: "New Computer Modern", size: 11pt, lang: "en", weight: 450)
#set par(justify: true, spacing: 0.95em, leading: 0.6em)
#let soft = text.with(fill: luma(90), size: 10pt, weight: 450)
#let blank(width) = box(width: width, stroke: (bottom: 0.4pt))
#set page(
  paper: << "a4" if sheet.paper == "a4" else "us-letter" >>,
  margin: 1in,
  header: text(size: 10pt, block(width: 100%, stroke: (bottom: 0.4pt), inset: (bottom: 5pt), grid(
    columns: (1fr, auto), column-gutter: 1em, align: bottom,
<% if sheet.in_versions %>
    if << sheet.solved >> [] else [Name: #blank(45%) #h(1em) ID: #blank(25%)],
    [Version #strong(<< sheet.variant >>)],
<% else %>
    [#strong(<< sheet.name >>)#h(1em)#<< sheet.student_id >>],
    [Variant #strong(<< sheet.variant >>)],
<% endif %>
  ))),
  footer: context align(center, text(size: 10pt, counter(page).display("1 of 1", both: true))),
)
#show heading.where(level: 1): set text(size: 18pt)
#show heading.where(level: 2): set text(size: 12pt)
#show heading: set par(justify: false)
#show heading: set block(below: 0.9em)

#let symbolic(letter, index) = box[#text(style: "italic", letter)#sub(typographic: false, size: 0.72em, baseline: 0.22em, index)]
#let strokes = (rule: (thickness: 0.45pt, cap: "square"), struck: 1.1pt + rgb(179, 38, 30, 180), gone: 0.6pt + luma(150),
  branch: 0.6pt, dotted: (thickness: 0.9pt, dash: "dotted"), bold: (thickness: 1.9pt, paint: rgb("b3261e"), join: "round"), second: (thickness: 1.9pt, paint: rgb("1f4e9c"), dash: "dashed"))
#let fills = (open: white, shaded: rgb("dbe4f8"), solid: black)
#let drawing(width, height, factor, boxes, lines, circles, texts) = text(size: factor * 1em, overhang: false, box(width: width * 1em, height: height * 1em, {
  for (x, y, w, h) in boxes { place(top + left, dx: x * 1em, dy: y * 1em, rect(width: w * 1em, height: h * 1em, fill: rgb("dbe4f8"))) }
  for (points, style) in lines {
    let (first, ..rest) = points.map(((x, y)) => (x * 1em, y * 1em))
    place(top + left, curve(stroke: strokes.at(style), curve.move(first), ..rest.map(curve.line)))
  }
  for (x, y, r, fill) in circles { place(top + left, dx: (x - r) * 1em, dy: (y - r) * 1em, circle(radius: r * 1em, stroke: 0.6pt, fill: fills.at(fill))) }
  for (x, y, anchor, faint, body) in texts {
    if faint { body = text(fill: luma(125), body) }
    let side = if anchor == 0 { left } else if anchor == 1 { right } else { center }
    place(top + left, dx: (x - anchor * 80) * 1em, dy: (y - 1) * 1em, block(width: 80em, height: 2em, align(side + horizon, body)))
  }
}))
#let centred(figure) = block(width: 100%, breakable: false, align(center, figure))
#let stacked(figure, body) = [#block(sticky: true, centred(figure)) #body]
#let beside(figure, body) = block(breakable: false, grid(columns: (auto, 1fr), column-gutter: 1.2em, align: horizon, figure, { set par(justify: false); body }))
// What fits on one page stays on one page.
#let together(body) = block(above: 1.9em, layout(page => block(breakable: measure(block(width: page.width, body)).height > page.height, body)))
#let part(number, body) = block(above: 1.1em, pad(left: 2.4em, [#place(dx: -2.4em, strong(number))#body]))
#let points(body) = box(soft[(#body)])

<% if sheet.course %>
#soft(size: 11pt, << sheet.course >>)
#v(-0.9em)
<% endif %>
#heading(level: 1)[#<< sheet.title ~ (": worked solutions" if sheet.solved else "") >> #h(1fr) #points(<< sheet.points >>)]
<% if not sheet.solved %>

<% if sheet.due %>
#<< sheet.due >>
<% endif %>

#<< sheet.instructions >>

#text(size: 10pt, << sheet.marking >>)
<% endif %>
<% for problem in sheet.problems %>

<% if not sheet.solved %>
#together[
<% endif %>
#together[
#heading(level: 2)[#<< "Problem " ~ problem.number ~ (". " ~ problem.title if problem.title else "") >> #h(0.5em) #points(<< problem.points >>)]

#<< problem.statement >>

<% if problem.marking %>
#text(size: 10pt, << "In this problem: " ~ problem.marking >>)
<% endif %>
]
<% for part in problem.parts %>
#block(above: 1.1em, sticky: true, part(<< part.number >>)[#<< part.prompt[:1] >> #points(<< part.points >>)

#<< part.prompt[1:] >>])
#pad(left: 2.4em)[
<% if sheet.solved %>
#<< part.solution[:-1] >>

#block(sticky: true, width: 100%, << part.solution[-1:] >>)

<% if part.answer %>
#strong[Answer:] #<< typeset(part.answer) >>
<% endif %>
<% else %>
#for _ in range(<< part.lines >>) { block(above: 0em, width: 100%, height: 1.8em, stroke: (bottom: 0.4pt + luma(140)), below: 0em) }
<% endif %>
]
<% endfor %>
<% if not sheet.solved %>
]
<% endif %>
<% endfor %>
