from ninja import Router

from preferences.api import ventures

router = Router()
router.add_router("", ventures.router)
