"""Walking for quadrupeds with twelve joints, under convex model-predictive control."""
