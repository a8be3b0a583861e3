"""Reads and marks answers, and turns a class's submissions into grades. Knows no family."""
