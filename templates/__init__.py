"""The Jinja templates: one file of prose for each family, page shells, styles and scripts."""
