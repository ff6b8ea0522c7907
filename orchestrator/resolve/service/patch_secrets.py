"""Keeps a patch that shows one of the user's secrets from another program's model."""

from resolve.core import events
from resolve.core.errors import ConflictError
from resolve.core.secret_scan import secrets_in_checkpoint, secrets_in_file
from resolve.service.runs import Runs


def patch_for_a_model(runs: Runs, run_id: str) -> bytes:
    """Returns the run's patch, unless it holds a secret. A masked patch would not apply, or would write its masks."""
    if not (patch := runs.patch(run_id)):
        return patch
    masker, run = runs.masker(), runs.load(run_id)
    if runs.has_checkpoints(run_id) and run.newest(events.Prepared):
        checkpoints = runs.checkpoints(run_id)
        masker.add(secrets_in_checkpoint(checkpoints, run.base, checkpoints.differing(run.base, run.head)))
        masker.spare_names(checkpoints.paths(run.base))
    else:
        for file in run.result().files:
            masker.add(secrets_in_file(file.path, patch))
    if masks := masker.hidden_in(patch.decode(errors="replace")):
        raise ConflictError(
            f"The patch is not shown, because its lines hold a secret: {min(masks)}",
            f"Put it on the files with `resolve apply {run_id}`.",
        )
    return patch
