"""The low-level DDS interface of a Unitree Go2, and an emulator of it."""
