"""Runs a `JobExecutor`'s jobs on a Dask cluster. It needs the extra `dask`.

On the user's machine, `connection` reaches the scheduler, `packing` pickles each job with its bots'
files, and `backend` submits it. On a worker, `task` hands it to a `job_process`. `builds` checks
that both machines have the same code.
"""
