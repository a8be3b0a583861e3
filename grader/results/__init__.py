"""From submissions to a graded class: choosing attempts, a person's review, and what is reported."""
