"""Turn a crowd's answers into one label for each task."""

from aggregation import planner, theory
from aggregation.agreement import fleiss_kappa, krippendorff_alpha
from aggregation.carelessness import suspects
from aggregation.comparing import Accuracy, compare, held_out
from aggregation.crowd import Crowd
from aggregation.difficulty import ByDifficulty, success_by_difficulty
from aggregation.dispatch import METHODS, aggregate
from aggregation.experiment import Experiment, run_experiment
from aggregation.methods.calibrated import Fit
from aggregation.result import Result
from aggregation.reweighting import weighted_accuracy
from aggregation.stopping import gain_of_more, needs_more

__all__ = [
    "METHODS",
    "Accuracy",
    "ByDifficulty",
    "Crowd",
    "Experiment",
    "Fit",
    "Result",
    "aggregate",
    "compare",
    "fleiss_kappa",
    "gain_of_more",
    "held_out",
    "krippendorff_alpha",
    "needs_more",
    "planner",
    "run_experiment",
    "success_by_difficulty",
    "suspects",
    "theory",
    "weighted_accuracy",
]
