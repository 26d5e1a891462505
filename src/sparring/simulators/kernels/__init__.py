"""The parts that any compiled game's kernels may use. Their sources name the cache of compiled code."""
