"""Builds the request that sends a run, with its files, to a server."""

import base64
import secrets
from collections.abc import Mapping
from typing import Any

from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.core.ports import CheckpointTransfer
from resolve.core.sizes import format_size
from resolve.core.submission import MAX_BODY_BYTES, MAX_TASK_CHARACTERS, Attachment, SessionContext, Submission, Upload

INCLUDE_WARNING = "The ignored files that `include` names are not sent to a server."


def new_idempotency_key() -> str:
    return secrets.token_hex(16)


def options_to_send(given: Options, flags: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the options that someone has set, and that are for the server to obey.

    `exclude` and `holdout` are applied to what is uploaded. A `sandbox` in a file is a choice about this machine.
    """
    local_only = {"exclude", "include", "holdout", *({"sandbox"} - flags.keys())}
    return given.model_dump(exclude_unset=True, exclude=local_only)


def build_request(
    started: events.RunStarted, prepared: events.Prepared, checkpoints: CheckpointTransfer, options: Mapping[str, Any]
) -> bytes:
    """Returns the body of the request. The caller has masked `started`, since only this machine knows its secrets."""
    if len(started.task) > MAX_TASK_CHARACTERS:
        raise UsageError(f"A server takes a task of {MAX_TASK_CHARACTERS:,} characters at most", "Shorten it.")
    base, holdout = checkpoints.pack_base(), checkpoints.pack(prepared.holdout) if prepared.holdout else None
    _check_body_size((len(base) + len(holdout or b"")) * 4 // 3)  # Refuses early, before Base64 makes copies.
    fields: dict[str, Any] = {"left_out": prepared.left_out, "project": prepared.project, "commit": prepared.commit}
    if started.provenance and (started.provenance.ignored or started.provenance.untrusted):
        fields["provenance"] = started.provenance
    if started.issue:
        fields["issue"] = started.issue
    if started.session:
        users_files = checkpoints.pack(prepared.users_files or prepared.base)
        fields["session"] = SessionContext(
            earlier=started.earlier,
            set_aside=started.set_aside,
            has_only_kept_checks=started.has_only_kept_checks,
            users_files=users_files,
        )
    if started.session and prepared.carried:
        carried = {
            "carried": started.carried,
            "carried_files": checkpoints.pack(prepared.carried),
            "proven_files": checkpoints.pack(prepared.proven) if prepared.proven else None,
        }
        fields["session"] = fields["session"].model_copy(update=carried)
    upload = Upload(base=base, holdout=holdout, **fields)
    submission = Submission(task=started.task, repo=started.repo, upload=upload, **options)
    if started.pictures:
        files = (Attachment(name=picture.name, data=base64.b64decode(picture.data)) for picture in started.pictures)
        submission = submission.model_copy(update={"attachments": tuple(files)})
    body = submission.model_dump_json(exclude_unset=True).encode()
    _check_body_size(len(body))
    return body


def _check_body_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise UsageError(
            f"A server takes {format_size(MAX_BODY_BYTES)}, and this tree comes to {format_size(size)} when packed",
            "Leave out what the task does not need, with --exclude GLOB or a .gitignore.",
        )
