"""Numbers and other values as short text that can always be made."""

# Python refuses to print an integer of more than 4,300 digits.
_MOST_BITS = 14_000


def as_text(value: object) -> str:
    """`str`, except that an integer too long for it is said to be so."""
    if isinstance(value, int) and value.bit_length() > _MOST_BITS:
        return f"<{'a negative' if value < 0 else 'an'} integer of {value.bit_length():,} bits>"
    if isinstance(value, tuple):
        return f"({', '.join(map(as_text, value))})"
    return str(value)


def briefly(number: int) -> str:
    """In full up to 15 digits, and past that as an estimate."""
    if abs(number) < 10**15:
        return f"{number:,}"
    return f"about {'-' if number < 0 else ''}2^{number.bit_length() - 1}"
