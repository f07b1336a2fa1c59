"""Reading other languages with an English engine, through a translator."""
