"""Models of weak random generators, and of the ways in which programs shuffle with them.

A deck is made in three steps: a generator gives *outputs*, a scaling turns each into a *draw* below a bound, and a
loop uses the draws to rearrange a *pack*. Arrays are [step, trial], so that one step runs on many trials at once.
"""
