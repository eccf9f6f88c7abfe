"""Backends for simulated and real motors, and the safety layer in front of them."""
