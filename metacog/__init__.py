"""Measures of one person's judgments, and a model of how a person makes them."""

from metacog.bias import Calibration, calibration, overconfidence, self_assessment
from metacog.correlation import time_confidence
from metacog.detection import MetaD, meta_d
from metacog.estimate import Estimate, share_estimate
from metacog.population import Population, fit_population, shrink
from metacog.roc import Type2Roc, auroc2, auroc2_estimate, roc_from_counts, type2_roc
from metacog.worker_model import Judgments, Observer

__all__ = [
    "Calibration",
    "Estimate",
    "Judgments",
    "MetaD",
    "Observer",
    "Population",
    "Type2Roc",
    "auroc2",
    "auroc2_estimate",
    "calibration",
    "fit_population",
    "meta_d",
    "overconfidence",
    "roc_from_counts",
    "self_assessment",
    "share_estimate",
    "shrink",
    "time_confidence",
    "type2_roc",
]
