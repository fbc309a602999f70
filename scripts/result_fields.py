"""Describes each object in result.json from its type: the docstring, the fields and the comments on them."""

import inspect
import re
from collections.abc import Iterator

from msgspec import inspect as types

from tcpverify.game.prizes import Fixed
from tcpverify.game.spec import Limits, Rules, Spec
from tcpverify.result import comparison, model
from tcpverify.result.reading import _FRACTIONS

# Those that a program is likely to read get a table each, in this order.
_MAIN = (
    model.Result,
    model.EngineInfo,
    model.CheckResult,
    model.Finding,
    model.Counterexample,
    model.Cost,
    model.Return,
    model.ClaimResult,
    comparison.Comparison,
    comparison.ComparedFinding,
)
_OF_A_SPEC = (Spec, Rules, Limits, Fixed)  # docs/specs.md describes these
_PLAIN = {
    types.AnyType: "any",
    types.BoolType: "boolean",
    types.FloatType: "number",
    types.IntType: "integer",
    types.NoneType: "null",
}
# A field, with its comment on the lines above it or at the end of its own.
_FIELD = re.compile(r"^((?:    # .*\n)*)    (\w+): [^#\n]*(?:# (.*))?$", re.MULTILINE)

Places = dict[type, tuple[str, types.StructType]]  # by type: where it first occurs, such as "findings.cost"


def main_objects() -> Iterator[tuple[str, str, list[list[str]]]]:
    """Yields a heading, a description and a row for each field. Raises ValueError if nothing describes one."""
    places = _places(types.type_info(model.Result), "", {})
    for cls in _MAIN:
        path, struct = places[cls]
        comments = {name: beside or above for above, name, beside in _FIELD.findall(inspect.getsource(cls))}
        fractions = _FRACTIONS.get(cls, "").split()
        rows = []
        for field in struct.fields:
            # An object with no comment of its own is described by the first sentence of its type's docstring.
            meaning = comments[field.name] or "".join(_about(each.cls).split(". ")[0] for each in _structs(field.type))
            if not meaning:
                raise ValueError(f"{cls.__name__}.{field.name} needs a comment that says what it holds.")
            kind = _in_words(field.type, places, "fraction" if field.name in fractions else "text")
            rows.append([f"`{field.encode_name}`", kind, _as_a_cell(meaning)])
        yield path or "The top level", _about(cls), rows


def other_objects() -> Iterator[list[str]]:
    for cls, (path, struct) in _places(types.type_info(model.Result), "", {}).items():
        if cls not in _MAIN:
            source = f"../{cls.__module__.replace('.', '/')}.py"
            yield [f"[{path}]({source})", ", ".join(f"`{field.encode_name}`" for field in struct.fields)]


def _places(kind: types.Type, path: str, found: Places) -> Places:
    for struct in _structs(kind):
        if struct.cls not in found and struct.cls not in _OF_A_SPEC:
            found[struct.cls] = path, struct
            for field in struct.fields:
                _places(field.type, f"{path}.{field.encode_name}".lstrip("."), found)
    return found


def _structs(kind: types.Type) -> list[types.StructType]:
    match kind:
        case types.StructType():
            return [kind]
        case types.UnionType():
            return [struct for each in kind.types for struct in _structs(each)]
        case types.CollectionType(item_type=inner) | types.DictType(value_type=inner):
            return _structs(inner)
    return []


def _in_words(kind: types.Type, places: Places, text: str) -> str:
    match kind:
        case types.StructType(cls=cls):
            return f"[object](#{places[cls][0].replace('.', '') if cls in _MAIN else 'other-objects'})"
        case types.UnionType():
            return " or ".join(_in_words(each, places, text) for each in kind.types)
        case types.CollectionType():
            return f"list of {_in_words(kind.item_type, places, text)}"
        case types.TupleType(item_types=(first, second)) if first == second:
            return f"pair of {_in_words(first, places, text)}"
        case types.DictType():
            return f"map to {_in_words(kind.value_type, places, text)}"
        case types.LiteralType():
            return " or ".join(f"`{each}`" for each in kind.values)
        case types.StrType():
            return text
    return _PLAIN[type(kind)]


def _about(cls: type) -> str:
    return " ".join((cls.__doc__ or "").split())


def _as_a_cell(comment: str) -> str:
    words = " ".join(comment.replace("    # ", "").split()).removesuffix(".")
    return words[0].upper() + words[1:]
