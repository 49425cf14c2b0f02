"""Drives a trial with the realizer: to be judged, rehearsed or reproduced."""
