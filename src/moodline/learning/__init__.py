"""Learning from labelled texts, and measuring engines against them."""
