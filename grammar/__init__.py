"""Readers and printers for the `.kb` language and for other tools' files."""
