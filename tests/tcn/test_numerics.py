import pytest

import referee
from referee.audit.agreement import agreements
from referee.audit.folder import built_in


@pytest.mark.parametrize(("id", "digits"), [("tensorization", 60), ("tensorization-as-printed", 0)])
def test_the_convolution_agrees_with_the_true_form_only(id, digits):
    check = built_in().module("numerics.tcn.tensorization").tensorization
    assert min(found.digits for found in agreements(check, referee.load("tcn")[id], 60)) == digits
