"""Gaits as JSON, in files and on topics. Reading one checks it again, so an unfit gait gets no further."""

import json
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from athletic.errors import UserError
from athletic.paths import atomic, check_file, refuse_existing
from athletic.settings import MAX_FILE_BYTES, Settings, validate
from biped_preference.gait import DEGREE, Action, Gait
from biped_preference.orbit import periodic_orbit, violations

FORMAT, VERSION = "athletic-biped-gait", 1

_Number = Annotated[float, Field(ge=-10, le=10)]
_Curve = Annotated[list[_Number], Field(min_length=DEGREE + 1, max_length=DEGREE + 1)]


class _Stored(Settings):
    format: str
    version: int
    action: Action
    bezier: tuple[_Curve, _Curve, _Curve, _Curve]
    p_start: _Number
    p_end: _Number


def encode_gait(gait: Gait) -> str:
    curves = {"bezier": gait.bezier.tolist(), "p_start": gait.p_start, "p_end": gait.p_end}
    return json.dumps({"format": FORMAT, "version": VERSION, "action": gait.action.model_dump(), **curves}, indent=1)


def decode_gait(text: str | bytes, source: str = "the message") -> Gait:
    """`source` names the text in errors."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{source} is not valid JSON: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UserError(f"{source} is not a gait; make one with athletic biped gait")
    if str(document.get("version")) != str(VERSION):
        raise UserError(f"{source} has format version {document.get('version')!r:.20}; this athletic reads {VERSION}")
    try:
        stored = validate(_Stored, document)
    except UserError as error:
        raise UserError(f"{source}: {error}") from None
    gait = Gait(stored.action, np.array(stored.bezier), stored.p_start, stored.p_end)
    if problems := violations(gait, periodic_orbit(gait)):
        raise UserError(f"{source} holds a gait that is unfit to walk: {'; '.join(problems)}")
    return gait


def save_gait(gait: Gait, path: Path, overwrite: bool = False) -> None:
    refuse_existing(path, overwrite=overwrite)
    with atomic(path) as scratch:
        scratch.write_text(encode_gait(gait) + "\n")


def load_gait(path: Path) -> Gait:
    check_file(path, "gait", MAX_FILE_BYTES)
    return decode_gait(path.read_bytes(), str(path))
