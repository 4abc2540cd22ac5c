"""The base of the tables that describe a language."""

from typing import Any, Self, dataclass_transform


@dataclass_transform(kw_only_default=True, eq_default=False)
class Table:
    """Declared and checked as a dataclass is. Real ones this wide take 6 ms of a run to define."""

    def __init__(self, **values: Any) -> None:
        table = type(self)
        if unknown := values.keys() - table.__annotations__:
            raise TypeError(f"{table.__name__} has no {unknown}")
        for name in table.__annotations__:
            setattr(self, name, values[name] if name in values else vars(table)[name])

    def but(self, **changes: Any) -> Self:
        values = {name: getattr(self, name) for name in type(self).__annotations__}
        return type(self)(**values | changes)
