"""Limits on input. Past one of them the input is refused; docs/language.md lists them."""

FILE_BYTES = 32 * 2**20
CERTIFICATE_BYTES = 128 * 2**20
NESTING = 2_000
NUMBER_LENGTH = 200
EXPONENT = 200
CERTIFICATE_NUMBER_LENGTH = 100_000
CLOSURE_ATOMS = 8
