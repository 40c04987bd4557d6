"""Turn a crowd's answers into one label for each task."""

from aggregation.agreement import fleiss_kappa, krippendorff_alpha
from aggregation.comparing import Accuracy, compare, held_out
from aggregation.crowd import Crowd
from aggregation.dispatch import METHODS, aggregate
from aggregation.methods.calibrated import Fit
from aggregation.result import Result
from aggregation.stopping import gain_of_more, needs_more
from aggregation.suspects import suspects
from aggregation.weighted_accuracy import weighted_accuracy

__all__ = [
    "METHODS",
    "Accuracy",
    "Crowd",
    "Fit",
    "Result",
    "aggregate",
    "compare",
    "fleiss_kappa",
    "gain_of_more",
    "held_out",
    "krippendorff_alpha",
    "needs_more",
    "suspects",
    "weighted_accuracy",
]
