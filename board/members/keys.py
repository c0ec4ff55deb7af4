"""The board's own preference key."""

from preferences import keys

DIRECT_AFTER = "board.direct_after_exchanges"
KEYS = (
    keys.KnownKey(
        DIRECT_AFTER,
        "Exchanges before members can be asked directly",
        keys.Number(least=0, most=1000, whole=True),
        help="Mary keeps the floor for this many exchanges of each session.",
        default=0,
        group="The board",
    ),
)
