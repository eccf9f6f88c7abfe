"""Learners that train from a replay: soft actor-critic and deep Q-learning."""
