"""Runs a transformer's matrix products on bytes, for labelling on a CPU."""

import warnings

import torch
from torch import nn


def quantise(model: nn.Module) -> None:
    """Change each linear layer in place."""
    for name, layer in list(model.named_modules()):
        if isinstance(layer, nn.Linear):
            model.set_submodule(name, _ScaledByToken(layer))
    with warnings.catch_warnings(action="ignore"):  # that PyTorch will move these tools
        tools = torch.ao.quantization
        tools.quantize_dynamic(model, {nn.Linear: tools.per_channel_dynamic_qconfig}, inplace=True)


class _ScaledByToken(nn.Module):
    """PyTorch rounds a whole batch to one scale, and a few tokens have huge values.

    So each token is brought to the same range first. Otherwise the rest keep too few bits, which
    cost `dslim/bert-base-NER` over a point of F1.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.bias = torch.zeros(()) if linear.bias is None else linear.bias.detach()
        linear.register_parameter("bias", None)
        self.linear = linear

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        peaks = states.abs().amax(-1, keepdim=True).clamp(min=1e-6)
        return torch.addcmul(self.bias, self.linear(states / peaks), peaks)
