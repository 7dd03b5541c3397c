"""The list of models: the only place where shared code learns their names."""

from importlib import import_module
from types import ModuleType

from signalbook.errors import unknown

MODELS = (
    "groups",
    "conventions",
    "alarms",
    "altruism",
)


def load(model: str, part: str = "") -> ModuleType:
    """A model's subpackage, or one module of it, such as "experiments" or "claims"."""
    if model not in MODELS:
        raise unknown("model", model, MODELS)
    return import_module(f"signalbook.{model}.{part}".rstrip("."))
