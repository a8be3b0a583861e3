"""The one way in for free text: `normalise`, then `lexer`, then `claims`. The grammar of an answer type comes last.

Reading is guided by names and never sees the key, so it cannot favour the right reading.
"""
