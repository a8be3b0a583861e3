"""The class list, and finding the student that a row or a file belongs to."""
