"""Sums of what runs and questions have cost."""

from collections.abc import Iterable

from resolve.core.result import Spend


def total(spends: Iterable[Spend]) -> Spend:
    """The price is known only if that of every call is."""
    spent = [each for each in spends if each.model_calls]
    counts = {name: sum(getattr(each, name) for each in spent) for name in Spend.model_fields if name != "cost_usd"}
    is_priced = spent and not any(each.has_unpriced_calls for each in spent)
    return Spend(**counts, cost_usd=round(sum(each.cost_usd or 0 for each in spent), 10) if is_priced else None)
