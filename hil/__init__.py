"""The rig: the serial link, the emulated board, parity and replay."""
