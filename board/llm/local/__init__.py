"""The embedded model, and all that serves only small models. Its wording is in `prompts/local/`.

`engine` runs llama.cpp in a `child` process, which also fetches the `weights`. Above the `client`,
a `meeting`, `reading`, `ballots` and `drafts` each ask for sentences under a `grammar`.
"""
