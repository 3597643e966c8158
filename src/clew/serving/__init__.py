"""Who may reach a server that Clew runs?"""

from clew.serving.server import run

__all__ = ["run"]
