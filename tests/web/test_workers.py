import os
import time

import pytest

from mcexam import McexamError
from mcexam.web.workers import Workers


def test_a_slow_job_is_stopped_and_a_dead_worker_replaced():
    with Workers(os.getpid, count=1, seconds=0.5) as workers:
        first = workers.run(os.getpid)
        with pytest.raises(McexamError, match="più di 0,5 secondi"):
            workers.run(time.sleep, 600)
        with pytest.raises(ProcessLookupError):
            os.kill(first, 0)
        with pytest.raises(McexamError, match="interrotto"):
            workers.run(os._exit, 1)
        with pytest.raises(RuntimeError, match="ZeroDivisionError"):
            workers.run(divmod, 1, 0)
        assert workers.run(divmod, 7, 2) == (3, 1)
