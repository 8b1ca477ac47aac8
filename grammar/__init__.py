"""The grammars of all input syntaxes, with their readers and printers."""
