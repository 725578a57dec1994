"""The operations: a function for each that needs no pattern, and a method for each of the rest."""

from . import _binding, _native


class Operations(_native.Universe):
    __slots__ = ()


for _operation in _binding.OPERATIONS:
    if _operation.is_method:
        setattr(Operations, _operation.name, _binding.function_of(_operation))
    else:
        globals()[_operation.name] = _binding.function_of(_operation)
