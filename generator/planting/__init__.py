"""Building games to fit their options, and so that shortcuts fail. Families draw on these."""
