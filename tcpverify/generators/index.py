"""Every generator that is tried."""

from tcpverify.generators import congruential, dotnet, glibc, java, python, twister, v8

GENERATORS = (
    java.GENERATOR,
    v8.GENERATOR,
    glibc.GENERATOR,
    *dotnet.GENERATORS,
    *python.GENERATORS,
    twister.GENERATOR,
    *congruential.GENERATORS,
)
