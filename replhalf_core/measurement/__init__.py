"""Settings in; traces, measurements and sweeps out."""
