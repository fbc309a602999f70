"""A jurisdiction, as its file states it and a result stores it."""

from msgspec import Struct


class Jurisdiction(Struct, kw_only=True):
    code: str
    name: str
