"""Trains the built-in model of the ONNX lane."""
