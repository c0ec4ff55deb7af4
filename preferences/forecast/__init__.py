"""Cash over time, from a baseline, what is committed and an option's dated lines.

It has no database and no clock. Import from the package: its modules are internal.
"""

from preferences.forecast.books import BookedBaseline, BookedCommitment, Books, Stop
from preferences.forecast.changes import Change, by_day
from preferences.forecast.lines import AMOUNTS, Line, loan, net_of
from preferences.forecast.outlook import STALE_AFTER, Outlook
from preferences.forecast.projection import UNLIMITED, Projection
from preferences.forecast.results import Downside, Forecast, Month, forecast_of
from preferences.forecast.trend import Trend
