from importlib import import_module


def sizes(model):
    """A model's `TINY` parameters, and one `CHANGED` parameter that every chapter responds to."""
    return import_module(f"tests.{model}.sizes")
