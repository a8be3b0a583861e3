"""One module for each family, beside one template in `templates/families/`. Nothing is registered by hand."""
