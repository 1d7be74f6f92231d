"""The models of make_variants.py."""

import os

# PyPI's builds of ONNX Runtime have it on by default. Both are read on import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
