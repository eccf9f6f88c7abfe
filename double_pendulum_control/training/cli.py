"""`athletic pendulum train ...`"""

from athletic.cli import command_group

app = command_group("Learn the swing-up.")
