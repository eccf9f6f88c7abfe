"""PI-ARS (Lee et al., arXiv 2207.13224): an encoder learns to predict, and ARS searches the small head on top of it."""
