"""The two hot loops on an NVIDIA GPU. PyTorch holds the arrays and multiplies them; Numba compiles the kernels."""
