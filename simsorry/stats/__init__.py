"""The statistics: estimates with their intervals, the sums that they come from, and the summaries of runs."""
