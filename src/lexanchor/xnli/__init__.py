"""Zero-shot transfer on XNLI: ESIM and its inputs."""
