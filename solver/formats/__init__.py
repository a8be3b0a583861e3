"""Reading games, and the text that they come in, from files."""
