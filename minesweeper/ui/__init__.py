"""The LED interface: input events in, frames out."""
