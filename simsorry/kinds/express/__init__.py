"""Express, the dice game: its rules, its batch and its words."""
