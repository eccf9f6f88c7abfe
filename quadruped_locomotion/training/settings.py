"""What the section `training` of a quadruped's parameter file may hold. This imports no torch."""

from typing import Any

from pydantic import create_model

from athletic.learning.predictive.settings import PredictiveSettings
from athletic.learning.search.settings import STRATEGIES, SearchSettings
from athletic.settings import Settings
from quadruped_locomotion.training.model_based.settings import TrainingSettings
from quadruped_locomotion.training.sac.settings import WalkingSettings

_SECTIONS: dict[str, Any] = {name: (SearchSettings, ...) for names in STRATEGIES.values() for name in names}
_ByStrategy = create_model("_ByStrategy", __base__=Settings, **_SECTIONS)
LEARNERS = SearchSettings, _ByStrategy, WalkingSettings, TrainingSettings, PredictiveSettings
