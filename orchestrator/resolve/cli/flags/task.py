"""The grammar of `resolve run`, `demo` and `verify`."""

from argparse import SUPPRESS, ArgumentParser

from resolve.cli.flags.options import add_repo_flag, add_run_flags


def define_run(parser: ArgumentParser) -> None:
    parser.usage = '%(prog)s [OPTIONS] "task"'
    parser.add_argument("task", nargs="*", help=SUPPRESS)
    add_repo_flag(add := add_run_flags(parser))
    add("--task-file", metavar="FILE", help="read the task there; a task of - reads stdin")
    add("--workspace", metavar="NAME", help="work in that lasting workspace; with no task, on its issue")
    add("--server", metavar="URL", help="send the folder to a `resolve serve`, and run there")
    parser.set_defaults(handler="run:run")


def define_demo(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS]"
    add_run_flags(parser)
    parser.set_defaults(handler="run:demo")


def define_verify(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [--base REF] [OPTIONS]"
    parser.add_argument("--base", default="HEAD", metavar="REF", help="what your files are compared with (HEAD)")
    add_repo_flag(add_run_flags(parser, with_models=False))
    parser.set_defaults(handler="run:verify")
