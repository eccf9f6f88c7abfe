"""MC-PILCO: Monte Carlo policy search on Gaussian-process dynamics (Amadio et al., IEEE T-RO 2022).

After each trial the model is fitted to all data, particles are rolled out on it, and the policy follows the gradient
of their cost. It is for systems with one action.
"""
