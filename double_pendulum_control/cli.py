"""`athletic pendulum ...`"""

from athletic.cli import command_group

app = command_group("Swing up, score and identify the double pendulum.")
