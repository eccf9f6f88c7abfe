"""Controllers and filters that work on any model."""
