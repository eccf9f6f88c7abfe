"""Where torch computes."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from athletic.errors import UserError


def torch_device(name: str) -> torch.device:
    """`cpu`, `cuda` or `cuda:N`, if it is there."""
    kind, _, index = name.lower().partition(":")
    if (kind, index) == ("cpu", ""):
        return torch.device("cpu")
    if kind != "cuda" or not (index or "0").isdecimal():
        raise UserError(f"unknown device {name!r}. Valid: cpu, cuda, cuda:N.")
    if int(index or 0) >= (found := torch.cuda.device_count()):
        reason = f"torch finds {found} GPUs" if torch.version.cuda else "this build of torch has no CUDA support"
        raise UserError(f"cannot train on {name}: {reason}")
    return torch.device("cuda", int(index or 0))


@contextmanager
def computing(threads: int) -> Iterator[None]:
    """Use so many threads, and round the tiniest numbers to zero: Adam's averages reach them, and they can be slow."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(before)


def has_fast_bfloat16(device: torch.device) -> bool:
    """Such CPUs multiply matrices up to four times faster in bfloat16. On a GPU, small networks gain nothing."""
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(features.get("avx512_bf16") or features.get("amx_bf16"))
