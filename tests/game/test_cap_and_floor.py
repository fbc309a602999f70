import pytest

from tcpverify.game.errors import InputError
from tcpverify.game.loader import built_in_specs, load_spec


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("max = 10000\n", "", "limits.max_payout: a cap is measured at the top stake"),
        ("max_payout = 5000000", "max_payout = 9999", "would not even pay the top stake"),
        ('minimum_return = "90%"', 'minimum_return = "most"', "minimum_return"),
    ],
)
def test_an_unusable_cap_or_floor_is_refused(tmp_path, old, new, says):
    path = tmp_path / "spec.toml"
    path.write_text(built_in_specs()["six-card-royal"].read_text().replace(old, new))
    with pytest.raises(InputError, match=says):
        load_spec(str(path))
