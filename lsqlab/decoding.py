"""From the bytes of a file that someone saved to its text."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # the first that fits is taken


def decoded(content: bytes) -> tuple[str, str] | None:
    """The text, without a byte order mark, and its encoding; None if this is not text.

    >>> decoded("Zoë".encode("cp1252")), decoded("惑瘤熬催".encode() * 9)[1], decoded(b"a\\0")
    (('Zoë', 'cp1252'), 'utf_8', None)
    """
    fits = from_bytes(content, cp_isolation=_ENCODINGS, threshold=10)
    best = min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding), default=None)
    if best is None or "\0" in str(best):
        return None
    return str(best).removeprefix("\ufeff"), best.encoding
