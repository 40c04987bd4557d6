"""Serving the site with granian."""

import ipaddress
import os
import socket
import threading
import time
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from django.conf import settings
from django.db import connection, connections
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server import Server

from metacrowd.home import StartError
from metacrowd.server.children import calm_collector, die_with_parent, job_processes
from metacrowd.server.turns import in_turns

THREADS = 128  # each client that stalls in mid-request holds one
MOST_USUAL = 8  # processes, whose connections then fit within PostgreSQL's default of 100


@dataclass(frozen=True)
class Listener:
    ip: ipaddress.IPv4Address | ipaddress.IPv6Address
    port: int

    @property
    def is_loopback(self) -> bool:
        return self.ip.is_loopback

    @property
    def local_host(self) -> str:
        """The address at which this machine reaches the server."""
        loopback = "::1" if self.ip.version == 6 else "127.0.0.1"
        return loopback if self.ip.is_unspecified else str(self.ip)

    @property
    def local_url(self) -> str:
        host = f"[{self.local_host}]" if self.ip.version == 6 else self.local_host
        return f"http://{host}:{self.port}"


def free_listener(host: str, port: int) -> Listener:
    """Check that a port is free. granian would share it with another server, without a word."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return Listener(ipaddress.ip_address(probe.getsockname()[0]), port)
    except OSError as error:
        why = (error.strerror or str(error)).partition(" (while")[0]
        raise StartError(
            f"Cannot listen on {host}:{port}: {why}. Try another --port or --host."
        ) from error


def serve(
    listener: Listener, greeting: list[str], *, jobs: bool, processes: int | None = None
) -> None:
    """Serve until interrupted, and print `greeting` once its links work."""
    connections.close_all()
    threading.Thread(target=_greet, args=(listener, greeting), daemon=True).start()
    server = Server(
        "metacrowd.wsgi",
        address=str(listener.ip),
        port=listener.port,
        interface=Interfaces.WSGI,
        workers=processes or _usual_processes(),
        websockets=False,
        blocking_threads=THREADS,
        backpressure=4096,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
        log_dictconfig=settings.LOGGING,
    )
    with job_processes() if jobs else nullcontext():
        server.serve(target_loader=_load, wrap_loader=False)


def _usual_processes() -> int:
    """SQLite has one writer at a time, and one process takes turns at it best."""
    return 1 if connection.vendor == "sqlite" else min(os.cpu_count() or 1, MOST_USUAL)


def _load() -> Any:
    die_with_parent()
    from django.urls import resolve

    from metacrowd.wsgi import application

    resolve("/")  # imports every view now, not in the first request
    import_module("metacrowd.dashboards.charts").warm_up()
    calm_collector()
    return in_turns(application)


def _greet(listener: Listener, lines: list[str]) -> None:
    while True:
        with suppress(OSError), socket.create_connection((listener.local_host, listener.port), 1):
            print(*lines, sep="\n", flush=True)
            return
        time.sleep(0.05)
