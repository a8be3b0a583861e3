"""`review.csv`: the items of review as a table, and the decisions that people type into it."""
