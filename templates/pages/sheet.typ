<# The PDF sheet and, with sheet.solved, its worked solutions. Each printed value is a Typst expression. #>
<% set compact = sheet.layout == "compact" %>
#set document(title: << sheet.title >>, date: none)
#set text(font: "New Computer Modern", size: << 10 if compact else 11 >>pt, lang: "en", weight: 450)
#set par(justify: true, spacing: 0.95em, leading: 0.6em)
<% if compact %>
#set par(spacing: 0.7em, leading: 0.5em)
<% endif %>
#set list(spacing: << 65 if compact else 85 >>em / 100)
#set enum(spacing: << 65 if compact else 85 >>em / 100)
#let soft = text.with(fill: luma(90), size: 10pt, weight: 450)
<% include "pages/drawing.typ" %>
#let blank(width) = box(width: width, stroke: (bottom: 0.4pt))
// Typst reuses the layout of one sheet in the next only under equal styles, so no set rule holds a student's name.
#set page(
  paper: << "a4" if sheet.paper == "a4" else "us-letter" >>,
<% if compact %>
  margin: (x: 0.65in, top: 0.85in, bottom: 0.7in),
<% else %>
  margin: 1in,
<% endif %>
  header: context <% if sheet.cover %>if here().page() > 1 { <% endif %>for found in query(<header>) { found.value }<% if sheet.cover %> }<% endif %>,
  footer: context align(center, text(size: 10pt, <% if sheet.has_answer_sheet %>text(size: 8.5pt)[Only the answer sheet is marked. #h(1fr)] + <% endif %>counter(page).display("1 of 1", both: true))),
)
#metadata(text(size: 10pt, block(width: 100%, stroke: (bottom: 0.4pt), inset: (bottom: 5pt), {
<% if sheet.in_versions %>
  if not << sheet.solved >> [Name: #blank(38%) #h(1em) ID: #blank(21%)]
  [#h(1fr)#box[Version #bold(<< sheet.variant >>)]]
<% else %>
  [#bold(<< sheet.name >>)#h(1em)#<< sheet.student_id >> #h(1fr)#box[Variant #bold(<< sheet.variant >>)]]
<% endif %>
}))) <header>
#show heading.where(level: 1): set text(size: 18pt)
#show heading.where(level: 2): set text(size: 12pt)
#show heading: set par(justify: false)
#show heading: set block(below: 0.9em)

#let centred(figure) = align(center, figure)
#let stacked(figure, body) = [#block(sticky: true, width: 100%, centred(figure)) #body]
#let beside(figure, body) = block(breakable: false, stack(dir: ltr, spacing: 1.2em, align(horizon, figure),
  align(horizon, block(width: 100% - figure.width - 1.2em, breakable: false, { set par(justify: false); body }))))
// What is sticky stays whole, and moves to the page of whatever follows it.
#let statement(body) = block(above: << 13 if compact else 19 >>em / 10, below: 1em, width: 100%, sticky: true, body)
// Start a new page unless this much of the present one is free.
#let needs(room) = { block(height: room, breakable: false, sticky: true, below: 0pt); v(-room) }
// A part stays with what follows it, but a page may end before a problem's first solution.
#let part(number, sticky, body) = block(above: 1.1em, sticky: sticky, width: 100%, inset: (left: 2.4em), [#place(dx: -2.4em, bold(number))#body])
#let points(body) = soft("(" + body.replace(" ", "\u{a0}") + ")")
#let unruled = block(spacing: 0em, height: << 15 if compact else 18 >>em / 10, breakable: false)
// A page may end inside the room for a part, but it leaves at least four lines on each side.
#let room(lines) = {
  let whole(some) = block(spacing: 0em, width: 100%, breakable: false, some.join())
  if lines.len() < 8 { whole(lines) } else { whole(lines.slice(0, 4)); lines.slice(4, -4).join(); whole(lines.slice(-4)) }
}
#let ruled(body) = block(above: 0em, below: 0em, width: 100%, height: << 15 if compact else 18 >>em / 10, stroke: (bottom: 0.4pt + luma(140)), breakable: false, align(bottom, pad(bottom: 0.25em, body)))

<% if sheet.cover %>
<% include "pages/cover.typ" %>
<% else %>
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
<% endif %>
<% for problem in sheet.problems %>

<# A short statement stays whole. A long one starts only where much of it fits. #>
<% set is_long = problem.statement | length > (2 if sheet.solved else 4) %>
<% if is_long %>
#needs(<< 14 if sheet.solved else 23 >>em)
<% endif %>
#statement[#heading(level: 2)[#<< "Problem " ~ problem.number ~ (". " ~ problem.title if problem.title else "") >> #h(0.5em) #points(<< problem.points >>)]]
<# A page may then end before a paragraph, which has `spans`, but never before a figure or a list. #>
<% for piece in problem.statement %>
#block(width: 100%, sticky: << not is_long or loop.first or loop.last or loop.nextitem.spans is undefined >>, << (piece,) >>)
<% endfor %>
<% if problem.marking %>
#block(width: 100%, sticky: true, text(size: 10pt, << "In this problem: " ~ problem.marking >>))
<% endif %>
<% for part in problem.parts %>
#part(<< part.number >>, << not (sheet.solved and loop.first) >>)[#<< part.prompt[:1] >> #points(<< part.points >>)

#<< part.prompt[1:] >>]
<% if not sheet.solved and part.control != "written" %>
<# The parts on a page share its spare room by their points, as room for working. #>
#v(float(<< part.out_of >>) * 1fr)
<% endif %>
#pad(left: 2.4em)[
<% if sheet.solved %>
<% if part.solution %>
#block(sticky: true, below: 0.7em, soft(italic[Solution]))
<% endif %>
#<< part.solution[:-1] >>

#block(sticky: << part.answer != "" and not (part.ends_in_a_list and part.solution[-1].items | length > 3) >>, width: 100%, << part.solution[-1:] >>)

<% if part.answer %>
#bold[Answer:] #<< typeset(part.answer) >>
<% if part.others %>
\ #italic(<< part.others >>)
<% endif %>
<% endif %>
<% else %>
#room((unruled,) * << part.work >> + range(<< part.lines >>).map(line => ruled(if line == 0 and << sheet.layout == "roomy" and part.control != "written" >> { soft("Your answer:") })))
<% endif %>
]
<% endfor %>
<% endfor %>
// The last page keeps its spare room at the bottom.
#v(1e6fr)
