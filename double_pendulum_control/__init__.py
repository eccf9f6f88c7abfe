"""The Acrobot and the Pendubot: plant, controllers, benchmark rules and nodes."""
