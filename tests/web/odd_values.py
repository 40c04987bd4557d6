"""Values that no client should send."""

ODD = [
    None,
    True,
    -1,
    10**30,
    1e308,
    "",
    "\0",
    "\ud800",
    "nan",
    "x" * 300,
    [],
    [None],
    [[]],
    {},
    {"\ud800": 1},
]


def variations(body):
    """Yield a body with each of its parts, in turn, replaced by each odd value."""
    yield from ODD
    if isinstance(body, dict | list):
        for key in body if isinstance(body, dict) else range(len(body)):
            for part in variations(body[key]):
                changed = body.copy()
                changed[key] = part
                yield changed
