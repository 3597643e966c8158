"""Fits the networks that ship in `clew/inference/weights`."""
