"""The pieces of Markdown that the generated pages share."""


def as_code(names):
    return ", ".join(f"`{name}`" for name in names)


def table(heading, rows):
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |" for cells in (heading, *rows)]
    return "\n".join([lines[0], "|---" * len(heading) + "|", *lines[1:]])
