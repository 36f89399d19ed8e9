"""A stand-in for a GPU: tensors stay on the CPU, but say `cuda` and are placed by its rules."""

from collections import Counter
from contextlib import contextmanager

import pytest
import torch
from accelerate import Accelerator
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

DEVICE, CPU = torch.device("cuda", 0), torch.device("cpu")
_MAY_MIX = {"copy_", "__set__", "_has_compatible_shallow_copy_type", "pack_padded_sequence"}
_LAYERS = {"linear", "lstm", "lstm_cell", "embedding"}


def _is_there(tensor):
    return hasattr(tensor.untyped_storage(), "is_on_device")


def _tensors(*values):
    return [one for one in tree_leaves(values) if isinstance(one, Tensor) and not one.is_meta]


def _put_there(result):
    for tensor in _tensors(result):
        tensor.untyped_storage().is_on_device = True
    return result


def _names_device(value):
    return isinstance(value, str | torch.device) and str(value).startswith("cuda")


class StandIn(TorchFunctionMode):
    """`layers` counts the layers that ran, by the type of their device."""

    def __init__(self):
        super().__init__()
        self.layers = Counter()

    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs, name = dict(kwargs or {}), getattr(func, "__name__", "")
        if name in ("device", "_parse_to"):
            return func(*args, **kwargs)
        if name in ("to", "cpu"):
            return self._moved(func, name, args, kwargs)
        given = _tensors(args, kwargs)
        there = any(map(_is_there, given))
        if name == "__get__" and there and func.__self__.__name__ == "device":
            return DEVICE
        if there and name in ("numpy", "__array__"):
            raise TypeError("A tensor on the device cannot become an array.")
        if there and name not in _MAY_MIX:
            self._refuse_mixing(name, args, given)
        if name in _LAYERS:
            self.layers["cuda" if there else "cpu"] += 1
        if (wanted := kwargs.get("device")) is not None and (there := _names_device(wanted)):
            kwargs["device"] = CPU
        if name in ("tensor", "as_tensor") and there:
            return _put_there(func(*args, **kwargs).clone())
        result = func(*args, **kwargs)
        return _put_there(result) if there and name not in _MAY_MIX else result

    def _refuse_mixing(self, name, args, given):
        if name in ("__getitem__", "__setitem__") and _is_there(args[0]):
            given = _tensors(args[2:])  # indices may come from the CPU
        if any(one.ndim and not _is_there(one) for one in given):
            raise RuntimeError(f"{name} was given tensors on the device and on the CPU.")

    def _moved(self, func, name, args, kwargs):
        tensor, *rest = args
        there = _is_there(tensor) if not tensor.is_meta else False
        for one in (*rest, *kwargs.values()):
            if isinstance(one, Tensor):
                there = _is_there(one)
            elif isinstance(one, str | torch.device):
                there = _names_device(one)
        there &= name != "cpu"
        rest = [CPU if _names_device(one) else one for one in rest]
        result = func(
            tensor, *rest, **{k: CPU if _names_device(v) else v for k, v in kwargs.items()}
        )
        if result.is_meta or there == _is_there(result):
            return result
        return _put_there(result.clone()) if there else result.clone()


@contextmanager
def stand_in_device():
    with pytest.MonkeyPatch.context() as patch, StandIn() as device:
        patch.setattr("sitrep.training.device.current_accelerator", lambda **_: DEVICE)
        patch.setattr("torch.cuda.is_bf16_supported", lambda **_: False)
        patch.setattr("sitrep.training.loop.Accelerator", _Accelerator)
        yield device


class _Accelerator(Accelerator):
    device = DEVICE

    def __init__(self, cpu):
        super().__init__(cpu=True)
