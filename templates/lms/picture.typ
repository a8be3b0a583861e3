<# One figure, on a page of its own size. #>
#set page(width: auto, height: auto, margin: 2pt, fill: white)
#set text(font: "New Computer Modern", size: 12pt, weight: 450)
<% include "pages/drawing.typ" %>
#<< figure >>
