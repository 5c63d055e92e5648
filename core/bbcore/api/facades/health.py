"""Whether a run is going well."""

from bbcore.health.meter import ArmHealth, Health, HealthMeter, health_of

__all__ = ["ArmHealth", "Health", "HealthMeter", "health_of"]
