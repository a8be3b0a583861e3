"""Issued sets and results as pages. `view` says what goes on a sheet; one writer for each format sets it."""
