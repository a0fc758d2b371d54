"""How much the long sweeps try. An ordinary run takes a seeded sample, and `.ci/deep` tries everything."""

import os
import zlib

#: Above 1, every sweep is whole, and the random tests try this many times as much.
DEPTH = int(os.environ.get("EUCHRE_TEST_DEPTH", "1"))
DEEP = DEPTH > 1
#: Any text here gives the whole-site random tests another sample.
SEED = os.environ.get("EUCHRE_TEST_SEED", "")


def sampled(cases, *, every):
    """All of the cases in a deep run. Otherwise the first, and then one in `every`."""
    return list(cases)[:: 1 if DEEP else every]


def in_sample(name, one_in):
    """Whether to try the case of this name. Adding a case doesn't change which others are tried."""
    return DEEP or zlib.crc32(f"{SEED}{name}".encode()) % one_in == 0
