"""Games in extensive form: trees, poker and bargaining."""
