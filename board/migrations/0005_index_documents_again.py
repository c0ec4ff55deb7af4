"""Search and the quotation check now ignore accents, so stored passages are indexed anew."""

from typing import Any

from django.db import migrations


def index_again(apps: Any, schema_editor: Any) -> None:
    # Every command loads this file to see whether it has run, and these bring numpy.
    from board.documents.index import entries_for
    from board.documents.terms import index_passages

    database = schema_editor.connection.alias
    entry = apps.get_model("board", "IndexEntry")
    passage = apps.get_model("board", "Passage")
    wordings = apps.get_model("board", "Wording").objects.using(database)
    entry.objects.using(database).all().delete()
    for document_id in list(wordings.values_list("pk", flat=True)):
        passages = list(
            passage.objects.using(database).filter(document=document_id).order_by("number")
        )
        indexed = index_passages([row.text for row in passages])
        moved = []
        for row, offset in zip(passages, indexed.offsets, strict=True):
            if row.offset != offset:
                row.offset = offset
                moved.append(row)
        passage.objects.using(database).bulk_update(moved, ["offset"], batch_size=200)
        entries = [entry(**fields) for fields in entries_for(document_id, indexed)]
        entry.objects.using(database).bulk_create(entries, batch_size=500)
        wordings.filter(pk=document_id).update(
            folded=indexed.wording, passage_lengths=indexed.lengths
        )


class Migration(migrations.Migration):
    dependencies = [("board", "0004_replaced_drafts_and_whose_board")]
    operations = [migrations.RunPython(index_again, migrations.RunPython.noop)]
