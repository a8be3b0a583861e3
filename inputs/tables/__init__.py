"""The one reader and the one writer for every table: rosters, answer tables, `review.csv` and gradebooks."""
