"""Word files, web pages and rich text as the plain text that their author would have typed."""
