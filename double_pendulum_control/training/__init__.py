"""Learning the swing-up: tasks for the learners in `athletic.learning`, and the commands that run them."""
