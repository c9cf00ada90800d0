"""What is wrong with a file of settings or a model, in plain words."""

import difflib
import json
from collections.abc import Collection, Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

_PROBLEMS_SHOWN = 3
_LONGEST_VALUE = 40
_A_TABLE = "a table of keys and values"
# By the first word of pydantic's name for the error, as `int` in `int_parsing`.
_KINDS = {
    "bool": "true or false",
    "bytes": "text",
    "dict": _A_TABLE,
    "finite": "a finite number",
    "float": "a number",
    "int": "a whole number",
    "list": "a list",
    "model": _A_TABLE,
    "path": "a file's name in quotes",
    "string": "text in quotes",
    "tuple": "a list",
}
_LIMITS = {
    "enum": "be {expected}",
    "greater_than": "be above {gt}",
    "greater_than_equal": "be at least {ge}",
    "less_than": "be below {lt}",
    "less_than_equal": "be at most {le}",
    "literal_error": "be {expected}",
    "multiple_of": "be a multiple of {multiple_of}",
    "string_pattern_mismatch": "match {pattern}",
    "string_too_long": "have at most {max_length} characters",
    "string_too_short": "have {min_length} or more characters",
    "too_long": "have at most {max_length} entries",
    "too_short": "have {min_length} or more entries",
    "union_tag_invalid": "have {expected_tags} as its {discriminator}",
    "union_tag_not_found": "have a {discriminator}",
}


def explain(error: ValidationError, schema: type[BaseModel] | None = None) -> str:
    """The first few problems on one line. With `schema`, an unknown key gets the valid ones."""
    problems = list(dict.fromkeys(_problem(found, schema) for found in error.errors()))
    text = "; ".join(problems[:_PROBLEMS_SHOWN])
    hidden = len(problems) - _PROBLEMS_SHOWN
    return f"{text}; and {hidden} more" if hidden > 0 else text


def unknown(name: str, valid: Collection[str]) -> str:
    """That `name`, which may be dotted, is unknown: with the nearest valid one, or all of them."""
    nearest = difflib.get_close_matches(name.rpartition(".")[2], valid, n=1, cutoff=0.7)
    if nearest:
        return f"{name} is unknown: did you mean {nearest[0]}?"
    return f"{name} is unknown: there are {', '.join(valid)}" if valid else f"{name} is unknown"


def _problem(found: ErrorDetails, schema: type[BaseModel] | None) -> str:
    kind, context = found["type"], found.get("ctx", {})
    # pydantic also puts its own steps there, such as `[key]` and `tuple[int, ...]`.
    steps = [step for step in found["loc"] if kind == "extra_forbidden" or "[" not in str(step)]
    steps = steps[:-1] if "[key]" in found["loc"] else steps
    key = ".".join(_shortened(json.dumps(str(step), ensure_ascii=False)[1:-1]) for step in steps)
    if kind == "extra_forbidden":
        return unknown(key, _keys_beside(steps, schema))
    if kind == "missing":
        return f"{key} is missing"
    if "error" in context and kind in ("value_error", "assertion_error"):
        return f"{key}: {context['error']}" if key else str(context["error"])
    subject = f"a name in {key}" if "[key]" in found["loc"] else key or "the content"
    if kind in _LIMITS:
        limits = {name: f"{v:.12g}" if isinstance(v, float) else v for name, v in context.items()}
        rule = _LIMITS[kind].format(**limits)
    elif wanted := _KINDS.get(kind.partition("_")[0]):
        rule = f"be {wanted}"
    else:
        return f"{subject} cannot be {_value(found['input'])}"
    return f"{subject} must {rule}, not {_value(found['input'])}"


def _value(value: object) -> str:
    if isinstance(value, list | tuple | dict):
        return f"a {'table' if isinstance(value, dict) else 'list'} of {len(value)}"
    return _shortened(json.dumps(value, ensure_ascii=False, default=str))


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


def _keys_beside(steps: list[int | str], schema: type[BaseModel] | None) -> list[str]:
    """The keys that are valid where the last of `steps` stands."""
    models = [schema] if schema else []
    for step in steps[:-1]:
        fields = [model.model_fields[str(step)] for model in models if step in model.model_fields]
        if fields:  # else it is a place in a list or a name in a table
            models = [model for each in fields for model in _models_in(each.annotation)]
    names = (name for model in models for name in model.model_fields)
    return [name for name in dict.fromkeys(names) if name != steps[-1]]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _models_in(inner)
