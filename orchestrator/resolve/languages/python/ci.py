"""How the tools of Python appear in a CI workflow."""

from resolve.languages.ci_terms import CiTerms

CI_TERMS = CiTerms(
    setup_variables=(
        r"(PIP|UV|POETRY|PDM|PIPENV|PIPX|CONDA|MAMBA|TWINE)_\w+|VIRTUAL_ENV|PYPI_TOKEN"
        r"|PYTHON(HOME|USERBASE|STARTUP|OPTIMIZE|UNBUFFERED|DONTWRITEBYTECODE|_?VERSION)"
    ),
    index_variables=r"(PIP|UV)_(\w*INDEX(_URL)?|FIND_LINKS|CONFIG_FILE)|PDM_PYPI_URL|PIPENV_PYPI_MIRROR",
    step_variables=r"PYTHON(PATH|WARNINGS)|(PYTEST|COVERAGE)_\w+|[TN]OX\w+",
    setup_actions={
        "setup-python": {"python": "python-version"},
        "setup-uv": {"uv": "version", "python": "python-version"},
        "setup-pdm": {"pdm": "version", "python": "python-version"},
        "install-poetry": {"poetry": "version"},
        "setup-poetry": {"poetry": "poetry-version"},
        "actions-poetry": {"poetry": "poetry-version"},
        "setup-miniconda": {"python": "python-version"},
    },
    action_scripts={"ruff-action": "ruff check"},
    task_runners=("tox", "nox", "hatch"),
    publishing_programs="ghp-import",
    drivers={"postgresql": "psycopg|asyncpg|pg8000|aiopg", "mysql": "asyncmy"},
)
