import pytest
import torch

from eigenname_training.teachers.quantising import quantise


@pytest.mark.parametrize("bias", [True, False])
def test_a_token_with_huge_values_costs_the_others_no_precision(bias):
    torch.manual_seed(1)
    model = torch.nn.Sequential(torch.nn.Linear(64, 32, bias=bias))
    states = torch.randn(2, 5, 64)
    states[0, 0] *= 1000
    states[0, 1] = 0
    exact = model(states).detach()
    quantise(model)
    assert 0 < (model(states) - exact)[:, 1:].abs().max() < 0.05
