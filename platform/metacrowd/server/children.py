"""The child processes that run jobs. In a thread, a busy job would hold up every request."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, get_args

from celery import signals
from django.conf import settings

from metacrowd.celery import app
from metacrowd.jobs.registry import Queue
from metacrowd.server.database import set_up


def die_with_parent() -> None:
    """End this process when its parent ends, even by `kill -9`."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def calm_collector() -> None:
    """Keep Python from searching all that is loaded for cycles, again and again."""
    gc.freeze()


def job_processes() -> AbstractContextManager[None]:
    """Keep one process running for each queue: Celery workers and beat with Redis, else pollers."""
    if settings.CELERY_BROKER_URL:
        targets = [partial(_celery_worker, queue) for queue in get_args(Queue)]
        targets.append(partial(_celery, "beat"))
    else:
        targets = [partial(_poll, queue) for queue in get_args(Queue)]
    return _kept(targets)


@signals.celeryd_after_setup.connect
def _set_long_jobs_apart(instance: Any, **_: Any) -> None:
    """Have a Celery worker that takes both queues leave the long one to a child of its own.

    Otherwise long jobs could fill its pool, however large, and prompt ones would wait for them.
    """
    queues = instance.app.amqp.queues
    if set(queues.consume_from) >= set(get_args(Queue)):
        queues.deselect("long")
        child = ExitStack()

        def start(**_: Any) -> None:
            child.enter_context(_kept([partial(_celery_worker, "long")]))

        signals.worker_ready.connect(start, weak=False)
        signals.worker_shutdown.connect(lambda **_: child.close(), weak=False)


@contextmanager
def _kept(targets: Sequence[Callable[[], None]]) -> Iterator[None]:
    stopping = threading.Event()
    keepers = [threading.Thread(target=_keep, args=(target, stopping)) for target in targets]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep(target: Callable[[], None], stopping: threading.Event) -> None:
    while not stopping.is_set():
        child = multiprocessing.get_context("spawn").Process(target=_run, args=(target,))
        child.start()
        while not stopping.wait(settings.JOB_PACE) and child.is_alive():
            pass
        child.kill()  # a job is safe to cut short and run again
        child.join()


def _run(target: Callable[[], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    with suppress(OSError):  # on Linux, tell it from the web processes in `top`
        Path("/proc/self/comm").write_text("metacrowd-jobs")
    die_with_parent()
    set_up()
    calm_collector()
    target()


def _poll(queue: Queue) -> None:
    from metacrowd.jobs.polling import poll

    poll(queue)


def _celery_worker(queue: Queue) -> None:
    alone = "--without-gossip", "--without-mingle", "--without-heartbeat"
    _celery("worker", f"--queues={queue}", f"--hostname={queue}@%h", "--pool=solo", *alone)


def _celery(*arguments: str) -> None:
    app.start(["--quiet", *arguments])
