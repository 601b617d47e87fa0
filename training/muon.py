"""The Muon optimiser. PyTorch's own works in bfloat16, which doubles a CPU's training time."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor
from torch.optim import Optimizer

MOMENTUM = 0.95
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
ITERATIONS = 5
ADAM_RMS = 0.2  # the size of a step of Adam's, so that like rates suit both


class Muon(Optimizer):
    """Steps along the orthogonal matrix that is nearest to each weight's momentum."""

    def __init__(self, weights: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        [group] = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 1 - MOMENTUM)
            direction = _orthogonalised(weight.grad.lerp(momentum, MOMENTUM).numpy())
            weight *= 1 - group["lr"] * group["weight_decay"]
            weight -= (
                group["lr"] * ADAM_RMS * max(weight.shape) ** 0.5 * torch.from_numpy(direction)
            )


def _orthogonalised(matrix: np.ndarray) -> np.ndarray:
    """Use NumPy, which is three times as fast as PyTorch on matrices this small."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    a, b, c = NEWTON_SCHULZ
    matrix = matrix / (np.linalg.norm(matrix) + 1e-7)
    for _ in range(ITERATIONS):
        gram = matrix @ matrix.T
        matrix = a * matrix + (b * gram + c * gram @ gram) @ matrix
    return matrix
