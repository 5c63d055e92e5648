"""The base of everything that bbtui writes and reads back."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Unknown keys are ignored, so that a later release can add some without a new format version."""

    model_config = ConfigDict(frozen=True, extra="ignore")


class ForeignRecord(Record):
    """A part of a file that another program wrote."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)
