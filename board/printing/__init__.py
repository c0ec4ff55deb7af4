"""Minutes and updates as a page, a PDF and Markdown, all laid out from the same blocks."""
