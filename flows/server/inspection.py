"""What `doctor` asks about Prefect's server, without the seconds that importing Prefect takes."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

import httpx
import psutil

_SHARES = (
    "nfs", "cifs", "smb", "afs", "9p", "ceph", "glusterfs", "lustre", "gpfs", "beegfs", "sshfs",
    "davfs", "webdav",
)  # fmt: skip


def network_share(path: Path) -> str | None:
    """The type of the file system that holds `path`, if it is one across a network."""
    path = path.resolve()
    mounts = [
        one for one in psutil.disk_partitions(all=True) if path.is_relative_to(one.mountpoint)
    ]
    # Of several mounts in one place, the last hides the others.
    kind = max(reversed(mounts), key=lambda one: len(one.mountpoint)).fstype if mounts else ""
    return kind if kind.removeprefix("fuse.").startswith(_SHARES) else None


def pools_without_worker(address: str, pools: Iterable[str | None]) -> Iterator[str]:
    """A pool that the server does not know, or will not tell of, is not named."""
    for pool in dict.fromkeys(filter(None, pools)):
        url = f"{address.rstrip('/')}/work_pools/{quote(pool, safe='')}/workers/filter"
        try:
            workers = httpx.post(url, json={}, trust_env=False).raise_for_status().json()
        except (httpx.HTTPError, ValueError):
            continue
        if not any(worker["status"] == "ONLINE" for worker in workers):
            yield pool
