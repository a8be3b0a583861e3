"""Games as frozen values, exact algorithms on them, and game files. No randomness and no marks."""
