from typing import Self

from django.db import models


class Job(models.Model):
    """An exchange, a draft or a vote: work of a model's that one process holds by a lease."""

    lease_until = models.DateTimeField()

    class Meta:
        abstract = True

    def if_held(self) -> models.QuerySet[Self]:
        """This row, or none once the job is over. Writing through it keeps a late holder out."""
        raise NotImplementedError
