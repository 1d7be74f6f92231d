"""What each release of ONNX Runtime runs on the CPU, and the profiles that say so."""
