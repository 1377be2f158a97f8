"""`minesweeper deploy`: copies the firmware to a drive without losing the owner's data."""

from minesweeper_desktop.deploy.deployment import deploy_firmware
from minesweeper_desktop.deploy.errors import DeployError

__all__ = ["DeployError", "deploy_firmware"]
