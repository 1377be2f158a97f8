"""The test harness, its reference models and its generated positions."""
