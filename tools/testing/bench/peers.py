# SPDX-License-Identifier: GPL-2.0-only
"""What iproute2 does beside ocsctl: as many routes as a whole ironwood pod has circuits."""

import random
from pathlib import Path

ROUTES = 6912
LINKS = "ip link show"
LISTING = "ip -j route show table 7"
FLUSH = "ip route flush table 7"


def batch(folder: Path, dice: random.Random) -> str:
    """The command that adds the routes."""
    path, net = folder / "routes", dice.randrange(1, 100)
    path.write_text("".join(f"route add {net}.{i // 256}.{i % 256}.0/24 dev lo table 7\n"
                            for i in range(ROUTES)))
    return f"ip -batch {path}"
