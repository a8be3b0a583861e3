"""Each kind of figure laid out once, as a drawing that SVG, TikZ and Typst all set."""

from functools import lru_cache

from gamedrill.render.drawing import Drawing
from gamedrill.render.layouts.matrix import matrix_drawing
from gamedrill.render.layouts.plot import plot_drawing
from gamedrill.render.layouts.tree import tree_drawing
from generator.prose.document import Figure, MatrixFigure, TreeFigure


@lru_cache(maxsize=128)
def drawing_of(figure: Figure) -> Drawing:
    """All formats of a sheet and its solutions share the drawing, so none may change it."""
    if isinstance(figure, MatrixFigure):
        return matrix_drawing(figure)
    return tree_drawing(figure) if isinstance(figure, TreeFigure) else plot_drawing(figure)
