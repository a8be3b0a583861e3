"""Puzzles about chance and about what people know."""
