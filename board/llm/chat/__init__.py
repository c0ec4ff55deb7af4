"""Any server of the Chat Completions API, through the `openai` SDK."""
