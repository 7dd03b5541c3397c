"""How kernels are compiled and cached."""

import hashlib
import inspect
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from signalbook.errors import StoreError
from signalbook.files import make_folder
from signalbook.paths import COMPILED

Function = TypeVar("Function", bound=Callable[..., Any])
_CONFIG: Any = numba.config  # its settings are made at run time

# Kernels never allocate: `simulate` does. That lets numba drop its atomic reference counts,
# which cost more than the arithmetic in loops that hand arrays to helpers.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}


@cache
def _cache_folder(package: Path) -> str:
    # numba notices changes to a kernel's own file only, and ignores NUMBA_BOUNDSCHECK.
    sources = [path.read_bytes() for path in sorted(package.glob("*.py"))]
    shared = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    jitted = [source for source in sources if b"signalbook.kernels" in source]
    digest = hashlib.sha256(b"".join([*jitted, *shared, b"%d" % bool(_CONFIG.BOUNDSCHECK)]))
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or COMPILED, digest.hexdigest()[:16])
    try:
        make_folder(folder)
    except StoreError:
        return ""  # nowhere to write: each process compiles for itself
    return str(folder)


def kernel(function: Function) -> Function:
    """Compile an entry point that Python calls, and cache it on disk.

    The cache is renewed when any file changes that is in this package, or is beside the kernel's
    own file and imports from this package. Pass anything else to the kernel as an argument.
    """
    outer = _CONFIG.CACHE_DIR
    _CONFIG.CACHE_DIR = _cache_folder(Path(inspect.getfile(function)).parent)
    try:
        return cast(Function, numba.njit(cache=bool(_CONFIG.CACHE_DIR), **_OPTIONS)(function))
    finally:
        _CONFIG.CACHE_DIR = outer


def inline(function: Function) -> Function:
    """Compile a helper that only kernels call. Constant arguments fold into the caller."""
    unwrapped: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(forceinline=True, **unwrapped, **_OPTIONS)(function))
