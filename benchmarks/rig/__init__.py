"""What the streaming benchmarks and the fault drill share. Linux only; all on loopback."""
