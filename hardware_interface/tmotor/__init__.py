"""T-Motor (CubeMars) AK actuators in MIT mode: protocol, CAN backend and emulator."""
