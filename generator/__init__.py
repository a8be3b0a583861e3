"""Turns an assignment and a roster into an issued set of problems."""
