"""Everything that talks to a language model. It imports nothing else of `board`.

Callers use `interface` and get a model from `current`. `hosted` runs the tool loop above a
provider's adapter, `claude` or `chat`. `local` is the embedded model.
"""
