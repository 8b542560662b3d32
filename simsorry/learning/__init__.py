"""The training of networks, and the trial that measures a strategy that has just been made."""
