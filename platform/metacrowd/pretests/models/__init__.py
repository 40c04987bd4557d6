from metacrowd.pretests.models.memory import Flag, MemoryTest, MemoryTrial, Phase
from metacrowd.pretests.models.scores import (
    MemoryCrowd,
    OverallScore,
    OwnerScore,
    ProjectCrowd,
    ProjectScore,
    Score,
)

__all__ = [
    "Flag",
    "MemoryCrowd",
    "MemoryTest",
    "MemoryTrial",
    "OverallScore",
    "OwnerScore",
    "Phase",
    "ProjectCrowd",
    "ProjectScore",
    "Score",
]
