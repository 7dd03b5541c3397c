"""Signalbook: four papers on how signals evolve, reproduced, stress-tested and extended."""

from importlib import import_module
from typing import Any

from signalbook.registry import MODELS

# Loaded on first use, so that `signalbook --help` does not wait for pandas and numba.
_HOMES = {
    "sweep": "sweeps.sweep",
    "read_store": "sweeps.store",
    "Study": "study",
    "scorecard": "claims",
    "read_tables": "pages.outputs",
    "SignalbookError": "errors",
    "InputError": "errors",
    "StoreError": "errors",
    "RunError": "errors",
}
__all__ = [*_HOMES, *MODELS]


def __getattr__(name: str) -> Any:
    if name in MODELS:
        return import_module(f"signalbook.{name}")
    if name in _HOMES:
        return getattr(import_module(f"signalbook.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'signalbook' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
