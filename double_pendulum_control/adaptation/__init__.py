"""What the estimator learns while it runs. Each run's memory is one record of a structured array."""
