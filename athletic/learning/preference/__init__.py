"""Learning a hidden utility from comparisons, ties, ratings and suggestions."""

from athletic.learning.preference.learner import Learner
from athletic.learning.preference.linecospar import LineCoSpar
from athletic.learning.preference.mixture import Mixture

LEARNERS: dict[str, type[Learner]] = {"mixture": Mixture, "linecospar": LineCoSpar, "random": Learner}
