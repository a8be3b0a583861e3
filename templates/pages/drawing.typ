<# What labels and figures are set with. #>
#let bold = text.with(weight: "bold")
#let italic = text.with(style: "italic")
#let symbolic(letter, index) = box(italic(letter) + text(size: 0.72em, baseline: 0.3em, index))
#let star = text(size: 0.9em, baseline: -0.1em, "*")
#let strokes = (rule: (thickness: 0.45pt, cap: "square"), struck: 1.1pt + rgb(179, 38, 30, 180), gone: 0.6pt + luma(150),
  branch: 0.6pt, dotted: (thickness: 0.9pt, dash: "dotted"), bold: (thickness: 1.9pt, paint: rgb("b3261e"), join: "round"), second: (thickness: 1.9pt, paint: rgb("1f4e9c"), dash: "dashed"))
#let fills = (open: white, shaded: rgb("dbe4f8"), solid: black)
// Nothing in a drawing has height, so all of it is measured from one corner. This is much quicker than `place`.
#let flat = block.with(width: 80em, height: 0pt)
#let shade(x, y, w, h) = flat(move(dx: x * 1em, dy: y * 1em, rect(width: w * 1em, height: h * 1em, fill: fills.shaded)))
#let lines(style, ..paths) = flat(curve(stroke: strokes.at(style), ..paths.pos().map(path => {
  let (first, ..rest) = path.map(((x, y)) => (x * 1em, y * 1em))
  (curve.move(first), ..rest.map(curve.line))
}).join()))
#let shape(fill, first, ..rest) = flat(curve(stroke: 0.6pt, fill: fills.at(fill), curve.move(first.map(n => n * 1em)),
  ..rest.pos().map(point => curve.line(point.map(n => n * 1em))), curve.close(mode: "straight")))
#let disc(x, y, r, fill) = flat(move(dx: (x - r) * 1em, dy: (y - r) * 1em, circle(radius: r * 1em, stroke: 0.6pt, fill: fills.at(fill))))
#let faint = text.with(fill: luma(125))
#let at(x, y, anchor, body) = align((left, center, right).at(int(2 * anchor)), move(dx: (x - anchor * 80) * 1em, dy: (y + 0.34) * 1em, body))
// A layer comes as code in a string, so that one which recurs is read and laid out once.
#let layer(code) = flat(eval(code, scope: (shade: shade, shape: shape, lines: lines, disc: disc, at: at, faint: faint, bold: bold, italic: italic, symbolic: symbolic, star: star)))
#let drawing(width, height, factor, ..layers) = block(width: width * factor * 1em, height: height * factor * 1em, breakable: false, {
  set text(size: factor * 1em, top-edge: 0pt, bottom-edge: 0pt, overhang: false)
  set block(spacing: 0pt, breakable: false)
  set par(justify: false, leading: 9em) // With this leading, a fraction adds no height.
  set align(top + left)
  layers.pos().map(layer).join()
})
