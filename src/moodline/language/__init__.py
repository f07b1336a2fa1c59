"""The parser and the lexicons, which the rule engines and opinions read English with."""
