"""Django looks here for admin pages. Importing a feature's module registers its own."""

import board.jobs.admin  # noqa: F401
