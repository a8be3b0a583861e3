"""What a build stores, and reading it back. Grading needs nothing else, and no generator."""
