"""Voting and fair division."""
