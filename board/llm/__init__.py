"""The only place that knows a model vendor. `interface` says what both adapters do."""
