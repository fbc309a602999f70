"""Decks that real runtimes shuffled are foretold, and put down to the right generator and seed."""

import re
import zlib
from typing import NamedTuple

import pytest

from tcpverify.evidence.predictions import Predictions
from tcpverify.evidence.profiles import PROFILES
from tcpverify.judge.foretelling.attempt import try_to_foretell

ACE_HIGH, ACE_LOW = range(13), [12, *range(12)]
PACKS = [
    [rank * 4 + suit for rank in ACE_HIGH for suit in (0, 1, 2, 3)],
    [rank * 4 + suit for suit in (0, 1, 2, 3) for rank in ACE_HIGH],
    [rank * 4 + suit for suit in (3, 2, 1, 0) for rank in ACE_LOW],
    [rank * 4 + suit for suit in (2, 1, 0, 3) for rank in reversed(ACE_HIGH)],
    [rank * 4 + suit for rank in ACE_LOW for suit in (3, 2, 0, 1)],
]
UNLIKELY = 8_765_432_109_876_543  # a seed that no search tries
NEARLY_ALL = 97  # of 100: a runtime may round a draw otherwise, in up to 1 deck in 100 for minstd's std::shuffle


class Named(NamedTuple):
    generator: str
    remedy: str


JAVA = Named("java.util.Random", "java.security.SecureRandom")
V8 = Named("JavaScript's Math.random", "crypto.randomInt")
GLIBC = Named("glibc's rand", "getrandom")
RAND48 = Named("drand48", "getrandom")
TWISTER = Named("the Mersenne Twister", "a secure generator")
PYTHON = Named("Python's random module", "secrets.SystemRandom")
DOTNET = Named(".NET's System.Random", "RandomNumberGenerator.GetInt32")


def congruential(name):
    return Named(name, "a secure generator")


SMALL = "a small or well-known number"
PID, UPTIME = "a process id", "the uptime in milliseconds"
SECONDS, MILLISECONDS = "the time in seconds", "the time in milliseconds"

# Each way is: runtime, generator, source of the seed, loop, scaling, habit.
ANY_SEED = {
    "java Random none Collections.shuffle - fresh": JAVA,
    "java Random none Collections.shuffle-alone - kept": JAVA,
    f"java Random {UNLIKELY} up nextInt fresh": JAVA,
    f"java Random {UNLIKELY} up range fresh": JAVA,
    f"java Random {UNLIKELY} remove nextInt fresh": JAVA,
    f"java Random {UNLIKELY} down nextDouble fresh": JAVA,
    f"java Random {UNLIKELY} down nextFloat fresh": JAVA,
    "java Random none remove Math.random fresh": JAVA,
    "node Math.random none down - fresh": V8,
    "node Math.random none down - kept": V8,
    "node Math.random none up - fresh": V8,
    "node Math.random none splice - fresh": V8,
    "node recipes milliseconds down - fresh": congruential("Numerical Recipes"),
    f"node park-miller {UNLIKELY} splice - fresh": congruential("minstd_rand0"),
    f"c rand48 {UNLIKELY} down drand48 fresh": RAND48,
    f"c rand48 {UNLIKELY} up % kept": RAND48,
    f"c sample {UNLIKELY} down % fresh": congruential("the C standard's sample rand"),
    f"c sample31 {UNLIKELY} up % fresh": congruential("the C standard's sample rand"),
    f"c sample32 {UNLIKELY} down >>16% fresh": congruential("sample rand, in 32 bits"),
    f"c microsoft {UNLIKELY} growing % fresh": congruential("Microsoft's rand"),
    f"c microsoft {UNLIKELY} down scaled fresh": congruential("Microsoft's rand"),
    f"c borland {UNLIKELY} down % kept": congruential("Borland's rand"),
    f"c delphi {UNLIKELY} down scaled fresh": congruential("Delphi's Random"),
    f"c recipes {UNLIKELY} down % fresh": congruential("Numerical Recipes"),
    f"c vax {UNLIKELY} up >>16% fresh": congruential("the VAX"),
    f"c randu {UNLIKELY} up scaled fresh": congruential("RANDU"),
    f"c minstd {UNLIKELY} down % fresh": congruential("minstd_rand"),
    f"c++ minstd_rand {UNLIKELY} up uniform fresh": congruential("minstd_rand"),
    f"c++ default_random_engine {UNLIKELY} std::shuffle - fresh": congruential("minstd_rand0"),
}
SEEDED_ONCE = {
    "java Random milliseconds down abs fresh": (JAVA, MILLISECONDS),
    "c rand seconds down % fresh": (GLIBC, SECONDS),
    "c rand seconds+pid up scaled fresh": (GLIBC, f"{SECONDS} with {PID}"),
    "c random seconds^pid growing % kept": (GLIBC, f"{SECONDS} with {PID}"),
    "c rand 1 up buckets fresh": (GLIBC, SMALL),
    "c++ rand seconds std::random_shuffle - fresh": (GLIBC, SECONDS),
    "c++ mt19937 5489 std::shuffle - fresh": (TWISTER, SMALL),
    "c++ mt19937 microseconds down uniform kept": (TWISTER, "the time in microseconds"),
    "c++ mt19937 tv_usec down real fresh": (TWISTER, "the microsecond within the second"),
    "c++ mt19937 seconds up % fresh": (TWISTER, SECONDS),
    "python random seconds shuffle - fresh": (PYTHON, SECONDS),
    "python random milliseconds sample - fresh": (PYTHON, MILLISECONDS),
    "python random32 milliseconds down scaled fresh": (PYTHON, MILLISECONDS),
    "python random float shuffle - kept": (PYTHON, "the time as a float"),
    "python random 42 pop randint fresh": (PYTHON, SMALL),
    "python random 2024 keys - fresh": (PYTHON, SMALL),
    "python RandomState seconds shuffle - fresh": (TWISTER, SECONDS),
    "python RandomState 0 permutation - fresh": (TWISTER, SMALL),
    "c# cast TickCount down Next fresh": (DOTNET, UPTIME),
    "c# cast Ticks Shuffle - fresh": (DOTNET, "the time in .NET's ticks"),
    "c# masked Ticks down NextDouble kept": (DOTNET, "the time in .NET's ticks"),
    "c# cast 7 OrderBy - fresh": (DOTNET, SMALL),
    "c# cast 12345 down % fresh": (DOTNET, SMALL),
}
SEEDED_FOR_EACH_DECK = {
    "c rand seconds down % reseeded": (GLIBC, SECONDS),
    "python random milliseconds shuffle - reseeded": (PYTHON, MILLISECONDS),
    "c# cast TickCount down Next reseeded": (DOTNET, UPTIME),
}
SECURE = [
    "java SecureRandom none Collections.shuffle - fresh",
    "node crypto none down - fresh",
    "c getrandom 0 down % fresh",
    "c++ random_device 0 std::shuffle - fresh",
    "python SystemRandom 0 shuffle - fresh",
    "c# cast 0 down GetInt32 fresh",
]


@pytest.fixture
def attempt(dealer):
    def attempt(way, profile="quick"):
        runtime, *words = way.split()
        varied = zlib.crc32(way.encode())
        opening = dealer(runtime).opening(*words, PACKS[varied % len(PACKS)], end=-1 if varied % 2 else 1)
        try_to_foretell(opening, PROFILES[profile].search, found := Predictions(), lambda *progress: None)
        return found

    return attempt


def only_proof(found, named):
    (proof,) = found.proofs
    assert named.generator in proof.generator
    assert named.remedy in proof.remedy
    return proof


def foretold(proof):
    match = re.fullmatch(r"From \d+ decks we foretold (?:(\d+) of )?the next 100\.", proof.feat)
    assert match, proof.feat
    return int(match[1] or 100)


@pytest.mark.parametrize("way", ANY_SEED)
def test_a_state_is_recovered_whatever_the_seed(attempt, way):
    proof = only_proof(attempt(way), ANY_SEED[way])
    assert foretold(proof) >= NEARLY_ALL
    assert not proof.seeding


@pytest.mark.parametrize("habit", ["fresh", "kept"])
def test_the_standard_search_recovers_v8_from_a_sort_on_random_keys(attempt, habit):
    # The seed is fixed, as about 1 state in 100 gives keys too lopsided for the recovery.
    proof = only_proof(attempt(f"node Math.random {UNLIKELY % 2**31} keys - {habit}", "standard"), V8)
    assert foretold(proof) == 100
    assert not proof.seeding


@pytest.mark.parametrize("loop", ["Collections.shuffle -", "up nextDouble"])
def test_a_new_java_generator_for_each_deck_is_recovered_within_the_deck(attempt, loop):
    proof = only_proof(attempt(f"java Random none {loop} reseeded"), JAVA)
    assert re.fullmatch(
        r"From where 36 cards lay we named the places of the other 16, in .* next 100 decks\.", proof.feat
    )
    assert not proof.seeding


@pytest.mark.parametrize("way", SEEDED_ONCE)
def test_a_likely_seed_is_found(attempt, way):
    named, source = SEEDED_ONCE[way]
    proof = only_proof(attempt(way), named)
    assert foretold(proof) >= NEARLY_ALL
    assert proof.seeding == f"seeded from {source}"


@pytest.mark.parametrize("way", SEEDED_FOR_EACH_DECK)
def test_decks_that_are_each_seeded_from_a_clock_are_listed_beforehand(attempt, way):
    named, source = SEEDED_FOR_EACH_DECK[way]
    proof = only_proof(attempt(way), named)
    assert re.fullmatch(r"From 1 deck we listed [\d,]+ that could follow\..* it held the next 100\.", proof.feat)
    assert proof.seeding == f"seeded again and again from {source}"


def test_a_deck_that_repeats_is_not_put_down_to_a_generator_that_is_stuck_at_zero(attempt):
    assert not attempt(f"c rand {UNLIKELY} down % reseeded").proofs


@pytest.mark.parametrize("way", SECURE)
def test_a_secure_generator_gives_no_proof(attempt, way):
    found = attempt(way)
    assert not found.proofs
    assert found.tried
