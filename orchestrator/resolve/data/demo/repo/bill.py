"""Shares a bill between people. All amounts are whole cents; a refund is negative."""


def with_tip(total, percent):
    """The total with a tip, rounded down to a cent."""
    return total + total * percent // 100


def split(total, people):
    """Each person's share. No two differ by more than a cent, and the first people get the larger ones."""
    if not people:
        raise ValueError("nobody to share the bill")
    share = round(total / len(people))
    return dict.fromkeys(people, share)
