"""`site --practice`: the notebooks in JupyterLite, which runs Python in the browser."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Practice:
    """What a site gains. Each notebook has either an address or an obstacle, by its name."""

    files: Mapping[str, bytes] = field(default_factory=dict)
    addresses: Mapping[str, str] = field(default_factory=dict)  # from the site's top, quoted
    obstacles: Mapping[str, str] = field(default_factory=dict)  # why it does not run there
