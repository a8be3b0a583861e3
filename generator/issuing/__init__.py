"""Dealing games to a class, and writing each student's problems."""
