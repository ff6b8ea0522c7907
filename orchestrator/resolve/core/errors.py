"""Defines the errors that end a command. Each message is one line: the cause, and then the remedy."""


class ResolveError(Exception):
    """An expected failure. Anything else that is raised is a bug."""

    exit_code = 4

    def __init__(self, cause: str, remedy: str = "") -> None:
        self.cause = " ".join(cause.split()).rstrip(".")
        self.remedy = remedy
        super().__init__(f"{self.cause}. {remedy}".strip())


class UsageError(ResolveError):
    """The command line or the configuration is wrong."""

    exit_code = 2


class NoModelError(UsageError):
    def __init__(self) -> None:
        super().__init__("No model is set", "Set OPENAI_API_KEY or ANTHROPIC_API_KEY, or --model.")


class NotFoundError(UsageError):
    """Nothing is stored under the name that was given."""


class NoRunError(NotFoundError):
    def __init__(self, run_id: str) -> None:
        super().__init__(f"There is no run {run_id}", "See `resolve runs list`.")


class ConflictError(UsageError):
    """The request does not fit the current state."""


class BusyError(ConflictError):
    """The run is still running, so it cannot be changed."""

    def __init__(self, run_id: str) -> None:
        super().__init__(f"Run {run_id} is still running", "See `resolve runs show`, or `resolve runs cancel` it.")


class GoneError(UsageError):
    """What a schedule works on is missing. Unless that `is_certain`, another machine may have it."""

    def __init__(self, cause: str, is_certain: bool = False) -> None:
        super().__init__(cause)
        self.is_certain = is_certain


class ForbiddenError(UsageError):
    """A request asks for something that the server is not allowed to use."""


class QueueFullError(ResolveError):
    """The queue takes no more runs for now. The request may succeed later."""


class ServerError(ResolveError):
    """The server of `--server` could not be reached, failed, or sent an invalid answer."""


class ServerDownError(ServerError):
    """The server cannot answer just now, as during a restart. The same request may succeed later."""


class StoppedError(ResolveError):
    """The user stopped the command while it waited for a server."""

    exit_code = 130

    def __init__(self) -> None:
        super().__init__("Stopped before the server gave a result")


class SandboxError(ResolveError):
    """The engine, an image or a container failed."""


class SetupError(SandboxError):
    """Installing a repository's dependencies failed.

    This is the only error with several lines, because it quotes the end of the log. `gist` is the most telling of them.
    """

    def __init__(self, cause: str, log: list[str], remedy: str = "It printed nothing.") -> None:
        super().__init__(cause, "\n  ".join(["Its log ends:", *log]) if log else remedy)
        error_lines = [line for line in log if "error" in line.lower()]
        self.gist = (error_lines or log or [""])[-1].strip()


class SandboxLostError(SandboxError):
    """A container that had started has gone. Another can take its place."""

    def __init__(self, command_had_begun: bool) -> None:
        super().__init__("The sandbox stopped answering", "Run `resolve doctor`.")
        self.command_had_begun = command_had_begun


class ProviderError(ResolveError):
    """The model's server refused, failed or could not be reached.

    `retries` is how many retries are worth making, and `retry_after` is the pause in seconds that the server asked for.
    If the server answered with an error, `status` is its HTTP status, and `body` is its whole text, without the key.
    """

    retry_after = 0.0
    status = 0
    body = ""

    def __init__(self, cause: str, remedy: str = "", retries: int = 0) -> None:
        super().__init__(cause, remedy)
        self.retries = retries


class ContextFullError(ProviderError):
    """The request was longer than the model's window, which is `window` tokens if the server said so."""

    window: int | None = None


class OutOfBudget(ResolveError):
    """A limit of the budget was reached. This is not a failure: the run is `blocked` until it is given more."""

    @classmethod
    def of_flag(cls, amount: str, flag: str) -> "OutOfBudget":
        return cls(f"The budget of {amount} ran out", f"To go on: resolve runs resume, with a higher {flag}.")


class Waiting(Exception):
    """The run must leave the graph until a person has decided. This is not a failure."""


class PreconditionRefused(Exception):
    """A schedule's precondition has refused the run. This is not a failure."""


class StorageError(ResolveError):
    """The database, a checkpoint or a work folder could not be read or written."""


class StoreDownError(StorageError):
    """The database's server did not answer. That says nothing about any run, so it ends no run for good."""


class DamagedRunError(StorageError):
    """A stored event cannot be read, or does not fit the events before it."""

    def __init__(self, run_id: str, seq: int, how: str = "damaged") -> None:
        remedy = "Other runs are unharmed; `resolve runs rm` removes this one."
        super().__init__(f"Event {seq} of run {run_id} is {how}", remedy)


class DiskFullError(StorageError):
    def __init__(self, folder: object) -> None:
        remedy = "Free some space, for example with `resolve clean`. Then continue any run with `resolve runs resume`."
        super().__init__(f"The disk that holds {folder} is full", remedy)


class DeliveryError(ResolveError):
    """A patch could not be put where the user asked. Nothing of theirs was changed."""
