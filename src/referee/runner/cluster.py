"""Dask as the place where claims run. Each of its threads drives a killable worker, as a local run does."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from referee.audit.release import RELEASE
from referee.language import ClaimError
from referee.runner.job import Job

_CONNECT_SECONDS = 10


@contextmanager
def connected(address: str) -> Iterator[Callable[[Job], "Future[Job]"]]:
    try:
        from distributed import Client
    except ImportError:
        raise ClaimError("`--cluster` needs Dask", "Install referee with its extra `cluster`.") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ClaimError(f"there is no Dask scheduler at {address}: {error}") from None

    def run_there(release: str, job: bytes) -> "Job":
        """Being local, it travels whole. A Dask worker dies of a task that names code which it lacks."""
        try:
            from referee.audit.release import require_release
            from referee.runner.job import run_job
        except ImportError as error:
            raise RuntimeError(f"a worker of the cluster does not have referee {release}: {error}") from None
        require_release(release)
        return run_job(pickle.loads(job))

    with client:
        remote = client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        yield lambda job: remote.submit(run_there, RELEASE, pickle.dumps(job))
