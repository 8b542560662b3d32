"""Training networks, and the trial of a strategy that has just been made."""
