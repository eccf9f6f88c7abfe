"""`keyboard:=true`: keys typed in the launch's own terminal."""

from athletic.ros.part import Run
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.nodes.pilot import HELP, PilotNode
from quadruped_locomotion.terminal import Terminal


class KeyboardNode(PilotNode):
    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        super().__init__(run)
        self.say("keys:" + "".join(f"\n  {keys:13}{effect}" for keys, effect in HELP.items()))
        self._terminal = Terminal()
        self.every(0.01, self._read)

    def _read(self) -> None:
        for key in self._terminal.typed():
            self.press(key)

    def close(self) -> None:
        self._terminal.close()
        super().close()
