"""How numba compiles our loops: free of the GIL, and with numpy's way of dividing by zero."""

from typing import Any

from numba import njit

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}

kernel = njit(cache=True, **_OPTIONS)
kernel_part = njit(**_OPTIONS | {"no_cpython_wrapper": True})  # only a kernel may call it
