"""What exchanges, drafts and votes share: tasks, the lease, the silence timer and allowances."""
