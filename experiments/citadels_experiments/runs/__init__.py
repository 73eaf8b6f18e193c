"""What every experiment shares: its folder, its inputs, its progress and its workers."""
