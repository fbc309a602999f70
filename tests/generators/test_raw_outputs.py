"""Each model gives the very outputs of the real runtime, at the seeds where casts and signs matter."""

import numpy as np
import pytest

from tcpverify.generators import congruential, dotnet, glibc, java, python, twister, v8

COUNT = 700  # more than the Mersenne Twister's state holds
UNSIGNED = [
    0,
    1,
    42,
    161_803_399,
    2**31 - 2,
    2**31 - 1,
    2**31,
    2**32 - 1,
    2**32,
    2**32 + 5,
    1_800_000_000_123,
    2**63 - 1,
]
SIGNED = [*UNSIGNED, -1, -12_345, -(2**31), -(2**63)]


def congruential_generator(ending):
    (found,) = (each for each in congruential.GENERATORS if each.name.endswith(ending))
    return found


def modelled(model, seeds, dropped):
    return (model.outputs(np.array(seeds, np.int64).view(np.uint64), COUNT).T >> dropped).tolist()


@pytest.mark.parametrize(
    ("runtime", "generator", "model", "dropped", "seeds"),
    [
        ("java", "Random", java.GENERATOR, 16, SIGNED),
        ("c", "rand", glibc.GENERATOR, 0, SIGNED),
        ("c", "random", glibc.GENERATOR, 0, SIGNED),
        ("c", "rand48", congruential_generator("java.util.Random"), 17, SIGNED),
        ("c", "sample", congruential_generator("sample rand"), 16, SIGNED),
        ("c", "sample31", congruential_generator("sample rand"), 0, SIGNED),
        ("c", "sample32", congruential_generator("in 32 bits"), 0, SIGNED),
        ("c", "microsoft", congruential_generator("Microsoft's rand"), 16, SIGNED),
        ("c", "borland", congruential_generator("Borland's rand"), 16, SIGNED),
        ("c", "delphi", congruential_generator("Delphi's Random"), 0, SIGNED),
        ("c", "recipes", congruential_generator("Numerical Recipes"), 0, SIGNED),
        ("c", "vax", congruential_generator("VAX"), 0, SIGNED),
        ("c", "randu", congruential_generator("RANDU"), 0, [seed | 1 for seed in SIGNED]),
        ("c++", "mt19937", twister.GENERATOR, 0, SIGNED),
        ("c++", "minstd_rand", congruential_generator("minstd_rand"), 0, SIGNED),
        ("c++", "default_random_engine", congruential_generator("minstd_rand0"), 0, SIGNED),
        ("c#", "cast", dotnet.GENERATORS[0], 0, SIGNED),
        ("c#", "masked", dotnet.GENERATORS[1], 0, SIGNED),
        ("python", "random", python.GENERATORS[0], 0, UNSIGNED),  # it drops a seed's sign
        ("python", "random32", python.GENERATORS[1], 0, SIGNED),
        ("python", "RandomState", twister.GENERATOR, 0, SIGNED),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_model_gives_the_outputs_of_its_runtime(dealer, runtime, generator, model, dropped, seeds):
    for seed, outputs in zip(seeds, modelled(model, seeds, dropped), strict=True):
        assert outputs == dealer(runtime).outputs(generator, seed, COUNT), seed


def test_the_model_of_v8_gives_the_outputs_of_node(dealer):
    seeds = [1, 42, 2**31 - 1, -1, -(2**31)]  # V8 takes an int, and 0 for no seed
    assert modelled(v8.GENERATOR, seeds, 12) == [dealer("node").outputs("Math.random", seed, COUNT) for seed in seeds]
