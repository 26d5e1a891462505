"""What plays setups against bots or twins: `compiled` engines, their `kernels`, and a Dask `cluster`."""
