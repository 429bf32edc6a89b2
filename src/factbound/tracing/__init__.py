"""OpenTelemetry traces. They go nowhere unless the OTEL variables, or a host program's own provider, say where."""
