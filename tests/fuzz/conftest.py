"""`--hypothesis-profile long` tries far more inputs, and new ones each time."""

from hypothesis import HealthCheck, settings

settings.register_profile(
    "long",
    derandomize=False,
    max_examples=20_000,
    deadline=None,
    print_blob=True,
    suppress_health_check=list(HealthCheck),
)
