import uuid

from django.db import models
from django.urls import reverse

from preferences.models import User, Venture


class Document(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    venture = models.ForeignKey(Venture, on_delete=models.CASCADE, related_name="documents")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=4)
    file = models.FileField(upload_to="documents", help_text="Named by id, never by its uploader.")
    size = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)
    extent = models.CharField(max_length=40, help_text="Such as “12 pages”.")
    warning = models.TextField(blank=True, help_text="What could not be read.")
    characters = models.PositiveIntegerField()
    tokens = models.PositiveIntegerField(help_text="Estimated, as a prompt would carry it.")
    uploaded_by = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [
            models.UniqueConstraint(fields=["venture", "sha256"], name="one_document_per_content"),
            models.UniqueConstraint(fields=["venture", "name"], name="one_document_per_name"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.pk])


class Passage(models.Model):
    """A row, or about a paragraph of a page, a slide or a section."""

    document = models.ForeignKey(Document, on_delete=models.CASCADE, related_name="passages")
    number = models.PositiveIntegerField(help_text="From 1 in each document.")
    place = models.CharField(max_length=120)
    text = models.TextField()
    offset = models.PositiveIntegerField(help_text="Where it starts in the document's wording.")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["document", "number"], name="one_passage_per_number")
        ]

    def __str__(self) -> str:
        return self.place


class Wording(models.Model):
    """A document's folded passages end to end, so that a quotation can run from one to the next."""

    document = models.OneToOneField(Document, primary_key=True, on_delete=models.CASCADE)
    folded = models.TextField()
    passage_lengths = models.JSONField(default=list, help_text="In words.")

    def __str__(self) -> str:
        return f"Wording of {self.document}"


class IndexEntry(models.Model):
    """Where a document has the words that `board.documents.terms.shelf_of` gives one `head`."""

    document = models.ForeignKey(Document, on_delete=models.CASCADE, related_name="+")
    head = models.CharField(max_length=4)
    stems = models.JSONField(help_text="From a stem to its passages' numbers, once for each use.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "head"], name="one_index_entry_per_head")
        ]

    def __str__(self) -> str:
        return self.head
