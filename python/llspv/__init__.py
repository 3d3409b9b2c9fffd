"""Translates between LLVM IR and OpenCL-flavoured SPIR-V, without LLVM.

Each function takes bytes, recognises their form by content, and releases the GIL while it works.
"""

from typing import Literal

from ._native import __version__, check, to_llvm, to_spirv

__all__ = ["Error", "__version__", "check", "to_llvm", "to_spirv"]


class Error(Exception):
    """A module cannot be translated, or fails a check. Its text is the whole report, as the program prints it."""

    kind: Literal["invalid", "unsupported", "limit", "bug"]
    """Whether the input breaks its format's rules, cannot be expressed with these options, or is past a limit."""
    message: str
    """What went wrong, without the place."""
    hint: str | None
    """The way out, if there is one."""
    function: str | None
    """The function that the fault is in."""
    line: int | None
    """From 1, if the input is text."""
    column: int | None
    """From 1, if the input is text."""
