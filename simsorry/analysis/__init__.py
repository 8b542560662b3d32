"""Private. From games to answers: intervals, summaries, questions, advice, tuning and deck search."""
