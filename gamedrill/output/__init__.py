"""Writing files and folders without losing anyone's work."""

from gamedrill.output.files import write_whole
from gamedrill.output.folder import Output, output_to, restore

__all__ = ["Output", "output_to", "restore", "write_whole"]
