import pytest

from bbcore.runner.environment import slow_imports_in


@pytest.mark.parametrize(
    ("code", "modules"),
    [
        ("import antropy as ant  # for entropies", ["antropy"]),
        ("import yasa\nyasa.SleepStaging(raw)", ["antropy", "yasa"]),
        ('for name in ["antropy"]:\n    __import__(name)', ["antropy"]),
        ('def entropy():\n    """As antropy does."""\n    # and yasa\n    return 1', []),
    ],
)
def test_a_slow_module_is_imported_ahead_unless_only_a_remark_names_it(code, modules):
    assert slow_imports_in(code) == modules
