"""Games that are played again and again: repetition and evolution."""
