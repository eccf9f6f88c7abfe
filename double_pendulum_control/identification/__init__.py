"""Fitting a pendulum's parameters to recordings of it."""
