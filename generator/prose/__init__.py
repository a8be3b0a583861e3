"""A problem's words and figures as data, which the HTML, LaTeX and Typst writers all take."""
