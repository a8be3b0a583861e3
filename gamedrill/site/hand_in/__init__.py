"""Handing in on the site, apart from HTTP: what is stored, who may hand in, and their marks."""
