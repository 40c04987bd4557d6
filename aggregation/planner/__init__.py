"""Planning a study: what each way of screening and aggregating would reach, and what it costs.

>>> guess = Guess(accuracy=0.7, auroc2=0.62, shared=0.2)
>>> found = plan(guess.pilot(), Study(wanted=0.95, screenings=("none",)))
>>> found.cheapest is None, round(found.highest.accuracy, 1)
(True, 0.8)
"""

from aggregation.planner.guess import Guess
from aggregation.planner.planning import plan
from aggregation.planner.plans import Option, Pilot, Plan
from aggregation.planner.study import SCREENINGS, Study

__all__ = ["SCREENINGS", "Guess", "Option", "Pilot", "Plan", "Study", "plan"]
