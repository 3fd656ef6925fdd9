"""Serves moto on loopback, with one account for each access key: server.py PORT."""

import fcntl
import logging
import re
import socket
import struct
import sys
from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import corrections
from moto.moto_server.werkzeug_app import (
    DomainDispatcherApplication,
    MotoRequestHandler,
    create_backend_app,
)
from werkzeug.serving import make_server

SIOCSIFFLAGS = 0x8914
IFF_UP = 0x1

moto = DomainDispatcherApplication(create_backend_app)


def bring_up_loopback() -> None:
    """A new network namespace starts with loopback down."""
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


def application(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
    """Takes the access key as the account ID, so that scenarios cannot see each other."""
    key = re.search(r"Credential=(\d{12})/", environ.get("HTTP_AUTHORIZATION", ""))
    if key:
        environ["HTTP_X_MOTO_ACCOUNT_ID"] = key[1]

    def respond_without_retries(status: str, *rest: Any) -> Callable[[bytes], object]:
        # The provider would retry a crash in moto for many minutes.
        return respond("400 moto failed" if status[0] == "5" else status, *rest)

    response: Iterable[bytes] = moto(environ, respond_without_retries)
    return response


def main() -> None:
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    bring_up_loopback()
    corrections.install()
    server = make_server(
        "127.0.0.1",
        int(sys.argv[1]),
        application,
        threaded=True,
        request_handler=MotoRequestHandler,
    )
    print("listening", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
