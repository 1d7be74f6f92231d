"""The models of make_zoo.py."""
