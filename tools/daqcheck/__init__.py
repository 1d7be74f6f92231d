"""A checker for .daq models that shares no code with Opscope. Rule numbers refer to docs/daq-rules.md."""
