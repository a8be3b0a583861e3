"""The types of answer. Each knows names and no game, and owns its reading, standard text, control and quiz form."""
