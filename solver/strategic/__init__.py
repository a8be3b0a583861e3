"""Games in strategic form: dominance, equilibria, and mixed strategies."""
