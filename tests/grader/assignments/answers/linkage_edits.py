"""Make a synthetic wrong answer by changing a few characters of a right one."""

import inspect


def edited(function, *changes):
    """The function with each old text replaced by a new one: old, new, old, new, ..."""
    source = inspect.getsource(function)
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    names = dict(function.__globals__)
    exec(source, names)
    return names[function.__name__]


def edits(key, function, *rows):
    """Rows of WRONG, from rows of (mistake, old, new, ...)."""
    return [(key, edited(function, *changes), mistake) for mistake, *changes in rows]
