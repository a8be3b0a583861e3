"""Chance, knowledge, and games of many players."""
