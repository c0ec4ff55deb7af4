"""Django looks here for admin pages. Importing a feature's module registers its own."""

import preferences.accounts.admin
import preferences.audit.admin
import preferences.editing.admin
import preferences.editing.history_admin
import preferences.ventures.admin
import preferences.waivers.admin  # noqa: F401
