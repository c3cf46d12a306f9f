"""Put stored weights into a network, strictly."""

import numpy as np
import torch


def assign_weights(network: torch.nn.Module, arrays: dict[str, np.ndarray]) -> None:
    """The network may be on the meta device. Raises ValueError at any mismatch."""
    found, wanted = {k: torch.from_numpy(a) for k, a in arrays.items()}, network.state_dict()
    if odd := found.keys() ^ wanted.keys():
        raise ValueError(f"missing or unknown weights: {', '.join(sorted(odd)[:5])}")
    for name, weight in found.items():
        if (weight.shape, weight.dtype) != (wanted[name].shape, wanted[name].dtype):
            raise ValueError(f"{name} has the wrong shape or type")
        if not weight.isfinite().all():
            raise ValueError(f"{name} is not finite")
    network.load_state_dict(found, assign=True)
