"""Validated settings, layered from defaults, YAML files and command-line arguments."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from athletic.errors import UserError, unknown
from athletic.paths import check_file

MAX_FILE_BYTES = 256_000
MAX_VALUES = 20_000


class Settings(BaseModel):
    """Base of every group of settings: immutable, finite, and strict about names."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _check_names(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        names = {name.lower(): name for name in cls.model_fields}
        checked = {}
        for key, value in values.items():
            if str(key).lower() not in names:
                raise ValueError(str(unknown("name", str(key), cls.model_fields)))
            name = names[str(key).lower()]
            choices = get_args(cls.model_fields[name].annotation)
            if isinstance(value, int | str) and str(value).lower() in choices:
                value = str(value).lower()
            checked[name] = value
        return checked


S = TypeVar("S", bound=Settings)


def validate(kind: type[S], values: Mapping[str, Any], section: str = "") -> S:
    """Build settings, or raise one error that names each offending value."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            text = problem["msg"].removeprefix("Value error, ")
            if not isinstance(problem["input"], Mapping):
                text += f" (got {problem['input']!r:.60})"
            where = ".".join(map(str, (section, *problem["loc"]))).strip(".")
            problems.append(f"{where}: {text}" if where else text)
        raise UserError("bad parameter: " + "; ".join(problems)) from None


def check_names(kinds: Sequence[type[Settings]], values: Mapping[str, Any], section: str = "") -> None:
    """Refuse a name, at any depth, that none of `kinds` has. It is for settings that a command accepts and leaves."""
    fields = [(name, field.annotation) for kind in kinds for name, field in kind.model_fields.items()]
    for key, value in values.items():
        types = [annotation for name, annotation in fields if name.lower() == key.lower()]
        if not types:
            problem = unknown("name", key, [name for name, _ in fields])
            raise UserError(f"bad parameter: {section}: {problem}" if section else f"bad parameter: {problem}")
        groups: list[Any] = [kind for kind in types if isinstance(kind, type(Settings))]
        if groups and isinstance(value, Mapping):
            check_names(groups, value, f"{section}.{key}".lstrip("."))


def merge(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Combine nested mappings, later ones winning. Keys match in any letter case; an empty key changes nothing."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            key = next((known for known in merged if known.lower() == key.lower()), key)
            below = merged.get(key)
            if isinstance(below, Mapping) and isinstance(value, Mapping | None):
                value = merge(below, value or {})
            merged[key] = value
    return merged


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested settings under the dotted names that ROS parameters have."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {prefix + key: value}
    return flat


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value).lower() in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value).lower())
        return {str(key): value for key, value in super().construct_mapping(node, deep).items()}


def _count_values(document: Any) -> int:
    """Count up to the limit, following aliases, which can make a small file enormous or endless."""
    pending, counted = [document], 0
    while pending and counted <= MAX_VALUES:
        item = pending.pop()
        children = item.values() if isinstance(item, dict) else item if isinstance(item, list) else ()
        counted += len(children)
        pending.extend(children)
    return counted


def read_yaml(path: Path) -> dict[str, Any]:
    """The settings in a YAML file, which may be nested under `/**: ros__parameters:` as ROS writes them."""
    check_file(path, "parameter", MAX_FILE_BYTES)
    try:
        with path.open("rb") as stream:
            document = yaml.load(stream, _Loader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        hint = "; it holds a no-break space, which is no space to YAML" * (b"\xc2\xa0" in path.read_bytes())
        raise UserError(f"{path} is not valid YAML: {' '.join(str(error).split())}{hint}") from None
    if not isinstance(document, dict):
        raise UserError(f"{path} holds no parameters: expected lines of the form 'name: value'")
    if _count_values(document) > MAX_VALUES:
        raise UserError(f"{path}: a parameter file may hold at most {MAX_VALUES} values")
    match document:
        case {"/**": {"ros__parameters": dict(inner)}} if len(document) == 1:
            return inner
    return document


def nest(values: Mapping[str, Any]) -> dict[str, Any]:
    """The inverse of `flatten`: dotted names, at any depth, become nested mappings."""
    layers = []
    for name, value in values.items():
        value = nest(value) if isinstance(value, Mapping) else value
        for key in reversed(name.split(".")):
            value = {key: value}
        layers.append(value)
    return merge(*layers)


def read_params(path: Path) -> dict[str, Any]:
    """A file given as `params:=`, whose names may be dotted."""
    values = read_yaml(path)
    if any(isinstance(value, Mapping) and "ros__parameters" in value for value in values.values()):
        raise UserError(f"{path}: all nodes share one set of parameters, so put them under '/**' and no node's name")
    return nest(values)
