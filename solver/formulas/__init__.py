"""One language of formulas and conditions, for students' answers, authors' keys and follow-through rules."""
