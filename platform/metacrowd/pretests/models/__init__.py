from metacrowd.pretests.models.memory import Flag, MemoryTest, MemoryTrial, Phase
from metacrowd.pretests.models.scores import OverallScore, ProjectScore, Score

__all__ = ["Flag", "MemoryTest", "MemoryTrial", "OverallScore", "Phase", "ProjectScore", "Score"]
