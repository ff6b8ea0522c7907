"""A price that a user gives for a model."""

from pydantic import ConfigDict, Field

from resolve.core.messages import Tokens
from resolve.core.record import Record


class Price(Record):
    """US dollars for a million tokens. Cached input costs as much as any other, unless it has a price of its own."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(None, ge=0)
    cache_write: float | None = Field(None, ge=0)

    def of(self, tokens: Tokens) -> float:
        fresh = max(tokens.input_tokens - tokens.cached_tokens - tokens.cache_write_tokens, 0)
        read = tokens.cached_tokens * (self.input if self.cache_read is None else self.cache_read)
        written = tokens.cache_write_tokens * (self.input if self.cache_write is None else self.cache_write)
        return (fresh * self.input + read + written + tokens.output_tokens * self.output) / 1e6
