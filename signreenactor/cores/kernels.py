"""How numba compiles our loops: free of the GIL, and with numpy's way of dividing by zero."""

from typing import Any

from numba import njit

_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": True, "error_model": "numpy"}
_OPTIONS["no_cfunc_wrapper"] = True  # each wrapper that is left out shortens the first run
_PART_OPTIONS: dict[str, Any] = {**_OPTIONS, "no_cpython_wrapper": True}

kernel = njit(cache=True, **_OPTIONS)
kernel_part = njit(**_PART_OPTIONS)  # only a kernel may call it
