"""Marking an answer in this process, with the product's own units."""

from bbcore.checks.file_job import examine


def mark(instance, answer, workspace):
    """The score of the judge-free checks, out of 100, and the reason for each that lost points."""
    checks = [check for check in instance.key.checks if not check.needs_judge]
    verdicts = {check.id: _verdict(check, answer.get(check.field), workspace) for check in checks}
    earned = sum(check.weight * verdicts[check.id][0] for check in checks)
    misses = {name: reason for name, (score, reason) in verdicts.items() if score < 1}
    return 100 * earned / sum(check.weight for check in checks), misses


def _verdict(check, value, workspace):
    if value is None:
        return 0, "not given"
    if check.unit != "artifact":
        verdict = check.compare(value)
        return verdict.score, verdict.reason
    reference = check.reference_file and check.reference_file.path
    found = examine(check.mode, str(workspace / value), str(reference), check.options)
    return found["score"], found["reason"]


def lay_out(instance, workspace):
    for folder in ("input", "file_check"):
        (workspace / folder).mkdir(parents=True)
    for file in instance.brief.inputs:
        (workspace / "input" / file.name).symlink_to(file.path)
