"""One game that people play or follow: its state, its choices, and its saved file. Nothing here needs a terminal."""
