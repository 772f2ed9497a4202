"""Certified checks of bounds, constants and hard instances in reinforcement learning theory."""
