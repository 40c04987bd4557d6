"""How other labelling tools lay out their results."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from metacrowd.tables.label_studio import answer_text
from metacrowd.tables.table import column_key

NOTHING = re.compile(r"(?!)")


@dataclass(frozen=True)
class Tool:
    """`inputs` and `outputs` match the names of a task's columns, and of a worker's.

    `signs` and `roles` name columns by their keys.
    """

    name: str = ""
    signs: frozenset[str] = frozenset()
    roles: dict[str, str] = field(default_factory=dict)
    inputs: re.Pattern[str] = NOTHING
    outputs: re.Pattern[str] = NOTHING
    void: frozenset[str] = frozenset({"rejected", "expired", "skipped", "cancelled", "true"})

    def key(self, column: str) -> str:
        return column_key(re.sub(r"(?i)^(input[.:]|data\.)", "", column))

    def gold_for(self, output: str) -> str:
        """Return the key of the column with a question's gold."""
        return "golden" + column_key(self.outputs.sub("", output, 1))

    def label(self, cell: str) -> str:
        """Mechanical Turk writes a blank as `{}`, and Label Studio several choices as JSON."""
        if (cell := cell.strip()).startswith(("{", "[")) and self.outputs != NOTHING:
            with suppress(ValueError, RecursionError):
                if (text := answer_text(json.loads(cell))) or cell in ("{}", "[]"):
                    return text
        return cell

    def counts(self, status: str) -> bool:
        return status.strip().casefold() not in self.void


def _starts(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_STUDIO = {"id": "task", "annotator": "worker", "leadtime": "seconds", "wascancelled": "status"}
OUR_LABELS = Tool("Metacrowd", frozenset({"task", "probability", "tied", "review", "stopped"}))
TOOLS = [
    OUR_LABELS,
    Tool(
        "Metacrowd",
        frozenset({"task", "worker", "label", "counted"}),
        {name: name for name in ("task", "worker", "label", "confidence", "prediction", "ms")}
        | {"counted": "status", "simulated": "simulated"},
        void=frozenset({"false"}),
    ),
    Tool(
        "Mechanical Turk",
        frozenset({"hitid", "workerid", "assignmentstatus"}),
        {"hitid": "task", "workerid": "worker"}
        | {"worktimeinseconds": "seconds", "assignmentstatus": "status"},
        _starts(r"input[. ]"),
        _starts(r"answer[. ]"),
    ),
    Tool(
        "Toloka",
        frozenset({"assignmentworkerid"}),
        {"assignmenttaskid": "task", "assignmentworkerid": "worker", "assignmentstatus": "status"},
        _starts("input:"),
        _starts("output:"),
    ),
    Tool(
        "Label Studio",
        frozenset({"annotationid", "annotator", "wascancelled"}),
        _STUDIO,
        _starts(r"data\."),
        _starts(r"(answer|region)\."),
    ),
    # Its CSV does not tell a task's columns from the answers.
    Tool(
        "Label Studio",
        frozenset({"annotationid", "annotator", "id", "leadtime"}),
        _STUDIO,
        outputs=_starts(r"(?!(annotation_id|created_at|updated_at|image|audio|messages)$)"),
    ),
]


def tool_of(header: Sequence[str]) -> Tool:
    keys = set(map(column_key, header))
    return next((tool for tool in TOOLS if tool.signs <= keys), Tool())
