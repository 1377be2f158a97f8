"""Converts LED frames to monitor colours, PNG images and GIFs."""
