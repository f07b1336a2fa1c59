"""Fine-tuning and quantising encoders, for `train --full` and the recipes. Needs PyTorch."""
