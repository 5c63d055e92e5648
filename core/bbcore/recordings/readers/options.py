"""What a user says about files that do not describe themselves."""

from pydantic import NonNegativeInt, PositiveFloat

from bbcore.base.userfiles import Settings


class ReadingOptions(Settings):
    """Each is also a flag of `bbtui data inspect` and `add`, and is kept in an added dataset's card."""

    sfreq: PositiveFloat | None = None
    unit: list[str] | None = None
    names: list[str] | None = None
    variable: str | None = None
    channel_axis: NonNegativeInt | None = None
    stage_map: dict[str, str] | None = None
    column: str | None = None
    epoch_seconds: PositiveFloat = 30
    event_names: dict[str, str] | None = None
    """The names that tasks know events by, such as `target`, for the file's own."""
