"""AMBER-3M, a planar biped: its model, gait optimiser, controller and nodes, and tuning from preferences."""
