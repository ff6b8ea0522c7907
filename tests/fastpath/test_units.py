from fractions import Fraction

from resolve.fastpath import units


def test_pint_knows_every_unit():
    for unit in units._SPELLINGS:
        assert units._registry().Quantity(Fraction(1), unit).to_base_units().magnitude > 0
