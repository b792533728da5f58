"""A crew on a Dask cluster: the client, the task on a worker, and the process that it runs."""
