"""Models and their files, and the sparse, dense and recurrent networks. Its modules import torch."""
