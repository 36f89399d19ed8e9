"""Whether this machine has a GPU, found out without the seconds that importing torch takes."""

import ctypes
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_CUBLAS = "libcublas.so.12"


@cache
def has_gpu() -> bool:
    """It asks the CUDA driver, heeds CUDA_VISIBLE_DEVICES, and takes none of the GPU's memory."""
    import ctranslate2

    return ctranslate2.get_cuda_device_count() > 0


@cache
def cublas_fault() -> str | None:
    """Load CTranslate2's cuBLAS, or say why not. Torch may have brought another major version."""
    packages = find_spec("nvidia")
    folders = packages.submodule_search_locations or () if packages else ()
    found = [path for at in folders if (path := Path(at, "cublas", "lib", _CUBLAS)).exists()]
    try:
        ctypes.CDLL(str(found[0]) if found else _CUBLAS, ctypes.RTLD_GLOBAL)
    except OSError:
        return f"It needs {_CUBLAS} on a GPU: install the package nvidia-cublas-cu12."
    return None
