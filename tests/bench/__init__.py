"""The benchmarks behind docs/internals/performance.md. Run them with scripts/bench."""
