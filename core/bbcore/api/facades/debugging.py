"""Debug sessions and recorded attempts."""

from bbcore.debugger import Session
from bbcore.debugger.exporting import default_name
from bbcore.debugger.protocol import Action, Stop
from bbcore.debugger.recorded import find_attempt

__all__ = ["Action", "Session", "Stop", "default_name", "find_attempt"]
