"""The libraries that a function written by hand may not call. The subject's package names them."""

from collections.abc import Mapping

LIBRARIES: dict[str, str] = {}  # for each package, the name by which a learner knows it


def rule_out(libraries: Mapping[str, str]) -> None:
    LIBRARIES.update(libraries)


def library_of(module: str) -> str:
    """The name of the ruled-out library that this module is part of, or ""."""
    for package, library in LIBRARIES.items():
        if f"{module}.".startswith(f"{package}."):
            return library
    return ""
