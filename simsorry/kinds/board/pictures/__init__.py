"""Pictures of a board, both in the terminal and as drawings."""
