"""Poker, and games on graphs."""
