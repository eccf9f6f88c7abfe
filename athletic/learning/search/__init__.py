"""Policy search without gradients: random search and ARS, in numpy and numba."""
