"""Held-out figures for the detector, beside the paper, its peers and commercial alarms."""
