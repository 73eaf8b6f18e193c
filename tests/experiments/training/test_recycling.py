import numpy as np
import torch

from citadels_experiments.training.recycling import Recycler


def test_memory_is_used_again_only_when_no_view_of_it_is_left():
    recycler = Recycler()
    first = recycler.empty((4, 3), np.float32)
    address, kept = first.ctypes.data, torch.from_numpy(first[1:].view(np.int16))
    del first
    second = recycler.empty((4, 3), np.float32)
    assert second.ctypes.data != address
    del kept
    assert recycler.empty((4, 3), np.float32).ctypes.data == address
