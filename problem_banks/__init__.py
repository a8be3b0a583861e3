"""Ready-made assignments, in TOML. The first line of each says what it is for."""
