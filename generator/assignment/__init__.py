"""Reading and checking an instructor's assignment."""
