"""A robot of your own: one motor that lifts a lever."""
