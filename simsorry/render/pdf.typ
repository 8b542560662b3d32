// The layout of a brief and of a kit. pdf.py hands over everything that they say as JSON, with lengths in millimetres.
#let data = json(bytes(sys.inputs.data))
#let grey = luma(90)
#let is-kit = data.at("is_kit", default: false)

#set document(title: data.title, date: none)
#set text(font: "DejaVu Sans", size: data.size * 0.92pt, lang: "en")
#set par(leading: 0.6em, spacing: 0.85em)
#set page(width: data.width * 1mm, height: data.height * 1mm, margin: 16mm, columns: if is-kit { 2 } else { 1 })
#show heading: set block(above: 1.3em, below: 0.7em)
#show heading: set text(size: 0.95em)

// A very long word, such as a name without spaces, may break anywhere, and so stays inside its column.
#show regex("\S{24,}"): word => word.text.clusters().join(sym.zws)

#let set-table(block) = table(
  columns: block.rows.first().len() * (auto,),
  align: (column, row) => horizon + if column < block.text_columns { left } else { right },
  stroke: (column, row) => (bottom: if row == 0 { 0.7pt } else { 0.3pt + luma(200) }),
  inset: (x: 0.8em, y: 0.38em),
  table.header(..block.rows.first().map(strong)),
  ..block.rows.slice(1).flatten(),
)

#let set-block(block) = {
  let lead = block.at("lead", default: "")
  let words = [#if lead != "" [#strong(lead) ]#block.at("text", default: "")]
  if block.style == "table" { set-table(block) }
  else if block.style == "picture" { image(bytes(block.svg), width: data.size * 10%, alt: block.text) }
  else if block.style == "heading" { heading(words) }
  else if block.style == "title" { par(text(size: 1.25em, weight: "bold", words)) }
  else if block.style == "note" { par(text(size: 0.85em, fill: grey, words)) }
  else if block.style == "item" { list(words) }
  else { par(words) }
}

#place(top, scope: "parent", float: true, text(size: 2em, weight: "bold", data.title))
#for block in data.blocks { set-block(block) }

// Draws short lines outside a grid of cells, in line with its edges, along which to cut.
#let cut-marks(across, down, cell-width, cell-height) = {
  let (reach, pen) = (4mm, 0.4pt)
  for column in range(across + 1) {
    for y in (-reach - 1mm, down * cell-height + 1mm) {
      place(dx: column * cell-width, dy: y, line(angle: 90deg, length: reach, stroke: pen))
    }
  }
  for row in range(down + 1) {
    for x in (-reach - 1mm, across * cell-width + 1mm) {
      place(dx: x, dy: row * cell-height, line(length: reach, stroke: pen))
    }
  }
}

// Sets some words in the largest of the sizes at which they fit a box.
#let fitted(words, sizes, width, height) = context {
  let fits(size) = measure(text(size: size, words), width: width).height <= height
  text(size: sizes.find(fits), words)
}

#let card-face(card) = {
  let (width, height) = (63mm, 88mm)
  box(width: width, height: height, stroke: 0.2pt + luma(200), inset: 5mm, clip: true, {
    place(top + left, text(size: 9pt, weight: "bold", card.corner))
    let size = calc.min(54pt, 170pt / calc.max(..card.name.split().map(word => word.clusters().len()), 1))
    place(top + center, dy: 7mm, box(height: 28mm, align(horizon, fitted(strong(card.name), (size, size * 0.7, 10pt, 1pt), 53mm, 28mm))))
    place(top + center, dy: 37mm, fitted(card.text, (11pt, 10pt, 9pt, 8pt, 7pt, 6pt, 5pt, 1pt), 53mm, 37mm))
    place(bottom + center, text(size: 7pt, fill: grey, card.footer))
  })
}

#for cards in data.cards.chunks(9) {
  page(margin: 0mm, columns: 1, place(center + horizon, box(width: 189mm, height: 264mm, align(top + left, {
    cut-marks(3, calc.ceil(cards.len() / 3), 63mm, 88mm)
    grid(columns: 3 * (63mm,), ..cards.map(card-face))
  }))))
}

// A board is cut into equal tiles. Each page shows one tile of the same picture.
#for board in data.boards {
  let (width, height) = (board.width * 1mm / board.across, board.height * 1mm / board.down)
  let picture = image(bytes(board.svg), width: board.width * 1mm, height: board.height * 1mm)
  for row in range(board.down) {
    for column in range(board.across) {
      page(margin: 0mm, columns: 1, place(center + horizon, box(width: width, height: height, align(top + left, {
        cut-marks(1, 1, width, height)
        let label = [#board.label: row #(row + 1) of #board.down, column #(column + 1) of #board.across]
        place(dx: 3mm, dy: -4mm, text(size: 7pt, fill: grey, label))
        box(width: width, height: height, clip: true, place(
          dx: -column * width,
          dy: -row * height,
          box(width: board.width * 1mm, height: board.height * 1mm, picture),
        ))
      }))))
    }
  }
}

#context [#metadata(counter(page).final().first()) <pages>]
