"""The rig for LiteRT's targets, whose models are .tflite files."""
