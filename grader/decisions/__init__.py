"""What people decide, and what each decision was about. `review.csv` and the site are two views of these."""
