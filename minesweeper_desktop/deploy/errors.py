"""The exception for a refused or failed deployment."""


class DeployError(Exception):
    """The message gives the cause and the fix."""
