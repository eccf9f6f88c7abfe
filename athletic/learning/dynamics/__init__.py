"""Neural models of dynamics. `model` runs without torch."""
