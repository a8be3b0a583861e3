"""Users' files and their errors: text, tables, documents and archives. It knows no game."""
