"""The swing-up by MC-PILCO: the learned model, the task on it, and the trials."""
