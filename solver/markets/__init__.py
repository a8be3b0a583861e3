"""Auctions, and competition for customers, resources and roads."""
