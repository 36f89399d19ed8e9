"""`sitrep serve`."""

import logging
import re
import socket
from typing import Annotated

import uvicorn
from cyclopts import Parameter, validators

from cli.options import Home
from cli.web.app import make_app
from cli.web.guard import is_loopback
from sitrep.interface.errors import InputError
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)


def serve(
    *,
    host: str = "127.0.0.1",
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = 8300,
    token: Annotated[str | None, Parameter(env_var="SITREP_TOKEN")] = None,
    home: Home = None,
) -> None:
    """Show the briefings in a browser, and take corrections straight into the inbox.

    Args:
        host: The address to listen on. Any but loopback needs a token.
        port: 0 takes a free one.
        token: What a reader must know: 16 or more letters, digits, - or _.
    """
    workspace = Workspace.open(home)
    if not token and not is_loopback(host):
        raise InputError(
            f"Other machines can reach {host}, so it needs a token. Set SITREP_TOKEN to a secret "
            "of 16 or more letters and digits."
        )
    if token and not re.fullmatch(r"[0-9A-Za-z_-]{16,}", token):
        raise InputError("The token must be 16 or more letters, digits, - or _.")
    config = uvicorn.Config(
        make_app(workspace, token or ""),
        log_level="warning",  # a line for each request would give the token away
        proxy_headers=False,
        timeout_graceful_shutdown=10,
    )
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(
            f"It cannot listen on {shown}:{port}: {cause}. Try another --port."
        ) from error
    with listener:
        print(f"http://{shown}:{listener.getsockname()[1]}/", flush=True)
        first = "Readers open /?token=TOKEN once. " if token else ""
        log.info("%sCorrections go into inbox/reports. Ctrl-C stops the server.", first)
        uvicorn.Server(config).run([listener])
