"""Small tables on one line, in which a | stands for a line break."""

from bandit_core.importing import interpret, load_sheet

COUNTS = "Variant,Visitors,Orders|A,1000,30|B,2000,80"
AB = {"A": 0.03, "B": 0.04}


def read(text, **options):
    return interpret(load_sheet(text.replace("|", "\n")), **options)


def means(text, **options):
    return {arm.name or n: arm.mean for n, arm in enumerate(read(text, **options).arms)}
