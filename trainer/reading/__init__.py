"""The parts of trainer.table: finding a file's layout, and reading its cells."""
