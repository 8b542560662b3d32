"""Making strategies: tuning weights and training networks."""
