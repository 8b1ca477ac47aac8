"""Checking certificates and typed derivations."""


def check(certificate: object) -> None:
    raise NotImplementedError
