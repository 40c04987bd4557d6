"""Measures of one person's judgments, and a model of how a person makes them."""

from metacog.bias import Calibration, calibration, overconfidence, self_assessment
from metacog.correlation import time_confidence
from metacog.detection import MetaD, meta_d
from metacog.dk_curve import DkCurve, fit_dk_curve
from metacog.dunning_kruger import DunningKruger, Unbiased
from metacog.estimate import Estimate, share_estimate
from metacog.population import Population, fit_population, shrink
from metacog.rasch import Abilities, competence, expected_competence
from metacog.reliability import Reliability, split_half
from metacog.roc import Type2Roc, auroc2, auroc2_estimate, roc_from_counts, type2_roc
from metacog.scoring import Scores, score
from metacog.sequential import clearly_below
from metacog.tally import Tally
from metacog.worker_fit import ObserverFit, fit_observer
from metacog.worker_model import Judgments, Observer

__all__ = [
    "Abilities",
    "Calibration",
    "DkCurve",
    "DunningKruger",
    "Estimate",
    "Judgments",
    "MetaD",
    "Observer",
    "ObserverFit",
    "Population",
    "Reliability",
    "Scores",
    "Tally",
    "Type2Roc",
    "Unbiased",
    "auroc2",
    "auroc2_estimate",
    "calibration",
    "clearly_below",
    "competence",
    "expected_competence",
    "fit_dk_curve",
    "fit_observer",
    "fit_population",
    "meta_d",
    "overconfidence",
    "roc_from_counts",
    "score",
    "self_assessment",
    "share_estimate",
    "shrink",
    "split_half",
    "time_confidence",
    "type2_roc",
]
