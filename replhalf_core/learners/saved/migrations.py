"""Brings a model file of an earlier version up to date. Nothing else knows those versions."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

VERSION = 4


def migrated(document: dict[str, Any]) -> dict[str, Any]:
    """No step touches what the fingerprint covers."""
    if document["version"] < 3:
        document = _from_version_1_or_2(document)
    if document["version"] < 4 and isinstance(summary := document.get("summary"), dict):
        document = document | {"summary": summary | {"steps": 0}}  # Its tally is of exact values.
    return document | {"version": VERSION}


def names_checksum(document: Mapping[str, Any]) -> str:
    names = [document.get(key) for key in ("features", "classes", "against_rest")]
    names += (document.get("categories") or {}).items()
    return hashlib.sha256(json.dumps(names).encode()).hexdigest()[:16]


def _from_version_1_or_2(document: dict[str, Any]) -> dict[str, Any]:
    """They have the same fields. The checksum and summary were optional, and words unknown."""
    summary = document.get("summary")
    document = document | {"categories": {}, "own_scaling": None, "kept_margin": False}
    return document | {
        "names_checksum": document.get("names_checksum") or names_checksum(document),
        "summary": summary | {"tally": None} if isinstance(summary, dict) else summary,
    }
