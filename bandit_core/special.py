"""SciPy's quantile functions, callable from compiled code and safe in its disk cache."""

from collections.abc import Callable
from typing import Any

import llvmlite.binding
from numba import types
from numba.extending import get_cython_function_address, overload
from scipy.special import betaincinv, cython_special, gammaincinv, ndtri

__all__ = ["betaincinv", "gammaincinv", "ndtri"]


def _link(function: Any) -> Callable[..., float]:
    """The C version of a SciPy function of doubles, under a name that a cached loop can find."""
    signature = f'"double ({"double, " * function.nin}int'
    exported = next(
        name
        for name, capsule in cython_special.__pyx_capi__.items()
        if name.removeprefix("__pyx_fuse_").lstrip("0123456789_") == function.__name__
        and signature in repr(capsule)
    )
    symbol = f"bandit_core_{function.__name__}"
    address = get_cython_function_address(cython_special.__name__, exported)
    llvmlite.binding.add_symbol(symbol, address)
    arguments = [types.float64] * function.nin + [types.intc]  # the last is Cython's own flag
    linked: Callable[..., float] = types.ExternalFunction(symbol, types.float64(*arguments))
    return linked


_betaincinv, _gammaincinv, _ndtri = _link(betaincinv), _link(gammaincinv), _link(ndtri)
overload(betaincinv)(lambda a, b, y: lambda a, b, y: _betaincinv(a, b, y, 0))
overload(gammaincinv)(lambda a, y: lambda a, y: _gammaincinv(a, y, 0))
overload(ndtri)(lambda y: lambda y: _ndtri(y, 0))
