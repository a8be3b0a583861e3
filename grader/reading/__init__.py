"""The answer grammar: text -> `normalise` -> `lexer` -> `phrases` -> one reader for each shape of answer.

A reader is guided by the game's labels and never sees the key, so it cannot favour the right reading.
"""
