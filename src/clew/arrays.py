"""NumPy, imported on first use. The import alone takes longer than a keyword search."""

import warnings
from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["Array", "Vector", "np"]

# Some BLAS kernels raise this flag from the unused lanes of small, finite products.
warnings.filterwarnings("ignore", "invalid value encountered in matmul", RuntimeWarning, r"clew\.")


class _Deferred:
    def __getattr__(self, name: str) -> Any:
        value = getattr(import_module("numpy"), name)
        setattr(self, name, value)  # so that later uses cost nothing extra
        return value


if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Array = NDArray[Any]
    Vector = NDArray[np.float32]
else:
    np = _Deferred()
    Array = Vector = Any
