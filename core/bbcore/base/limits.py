"""What one attempt may use. The defaults are those of the BrainBench authors' Docker mode, where it has any."""

from pydantic import Field, PositiveFloat, PositiveInt

from bbcore.base.userfiles import Settings


class Limits(Settings):
    turns: PositiveInt = 20
    attempt_timeout: PositiveFloat = 720
    cell_timeout: PositiveFloat = 150
    temperature: float = Field(default=0.7, ge=0)
    turn_tokens: PositiveInt = 2048
    last_turn_tokens: PositiveInt = 1024
    reasoning_tokens: PositiveInt = 30_000
    """Added to a reply's room where the model reasons."""
    observation_chars: int = Field(default=8000, ge=200)
    kept_exchanges: PositiveInt = 3
    repeats_allowed: int = Field(default=3, ge=2)
    delegations: PositiveInt = 10
    specialist_turns: PositiveInt = 25
    memory_mb: int = Field(default=8192, ge=1024)
    file_size_mb: PositiveInt = 1024
    workspace_mb: PositiveInt = 4096
    report_chars: PositiveInt = 200_000
