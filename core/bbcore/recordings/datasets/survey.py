"""What a recording offers a task. It is small and cached, so that fitting tasks to recordings reads no samples."""

from bbcore.base.records import Record
from bbcore.recordings.channels import plain_name


class SurveyedChannel(Record):
    label: str
    kind: str
    sfreq: float

    @property
    def name(self) -> str:
        return plain_name(self.label)


class Survey(Record):
    seconds: int = 0
    channels: list[SurveyedChannel] = []
    """Those that a task can use."""
    events: dict[str, int] = {}
    scorings: int = 0
    unfit: str = ""
    """Why no task can use the recording."""
