"""The site. `web` holds its pages, and the rest knows no HTTP."""
