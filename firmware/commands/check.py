"""`zonk check`: tests the reader on labelled pictures, and the table on reports."""

from pathlib import Path

import click

from firmware.commands.options import PATH, data_folder_options
from firmware.progress import complain, say, with_progress
from firmware.replay.checking import check_reports, find_reports
from vision.reader.table_reader import TableReader
from vision.recordings.checking import CheckedPhoto, Totals, check_photo
from vision.recordings.labelled import Labelled, NoLabelsError, open_labelled
from vision.recordings.sheet import write_sheet
from zonk_table.base.errors import MalformedError, ZonkError


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(readable=False, path_type=Path))
@click.option("--html", type=PATH, metavar="FILE", help="Write a sheet of the pictures, with what was read in them.")
@data_folder_options
def check(folder: Path, html: Path | None, data: Path) -> None:
    """Test the reader on labelled pictures, and the table on reports.

    DIR has pictures and a labels.txt, with lines such as "a.jpg 1 2 2 5". Or it is a recording, a YOLO export, or a
    folder of reports, each NAME.zip with its outcome in NAME.txt. Each wrong one is named, and then come the totals.
    The status is 1 if any is wrong.
    """
    if html and (html.is_dir() or not html.parent.is_dir()):
        raise MalformedError(f"--html must be a file in a folder that exists, not {html}.")
    reports = find_reports(folder)
    try:
        labelled = None if reports and not folder.is_dir() else open_labelled(folder)
    except NoLabelsError:
        if not reports:
            raise
        labelled = None
    reader = TableReader(data)
    outcomes, unreadable = _check_pictures(labelled, reader) if labelled else ([], 0)
    replayed = check_reports(reports, reader.read)
    summary = replayed.lines() if reports else []
    if labelled:
        summary += _left_out(labelled, unreadable) + _totals(outcomes)
    for line in summary:
        say(line)
    if html:
        write_sheet(html, outcomes, summary)
    if not (outcomes or replayed.right or replayed.wrong):
        raise ZonkError(f"{folder} has no {'picture' if labelled else 'report'} that can be checked.")
    if unreadable or not replayed.passed or not all(outcome.right for outcome in outcomes):
        raise SystemExit(1)


def _check_pictures(labelled: Labelled, reader: TableReader) -> tuple[list[CheckedPhoto], int]:
    """Names each wrong picture as it goes. Also gives the number that could not be opened."""
    outcomes, unreadable = [], len(labelled.problems)
    for problem in labelled.problems + [f"{path} has no label." for path in labelled.unlabelled]:
        complain(problem)
    for photo in with_progress([photo for photo in labelled.photos if photo.trusted], "picture"):
        try:
            outcomes.append(outcome := check_photo(photo, reader.read))
        except ZonkError as error:
            unreadable += 1
            complain(str(error))
        else:
            if not outcome.right:
                say(f"{photo.path}: {outcome.describe()}")
    return outcomes, unreadable


def _left_out(labelled: Labelled, unreadable: int) -> list[str]:
    reasons = {
        "that could not be read": unreadable,
        "with no label": len(labelled.unlabelled),
        'whose label is an unsure reading (correct its dice, or set "checked" to true)': sum(
            not photo.trusted for photo in labelled.photos
        ),
    }
    return [f"Left out: {count} {reason}" for reason, count in reasons.items() if count]


def _totals(outcomes: list[CheckedPhoto]) -> list[str]:
    """The reader is bound to agree with its own readings, so these alone give no figure."""
    totals, only_read = Totals(outcomes), sum(outcome.photo.only_read for outcome in outcomes)
    warning = (
        f"{only_read} of {totals.pictures} labels are the reader's own draft, which nobody has corrected, so "
        'agreeing with them proves nothing. Correct their "dice", or set "checked" to true where they are right.'
    )
    if outcomes and only_read == totals.pictures:
        return [warning, f"No accuracy can be given: {totals.right} of {totals.pictures} pictures are read as before."]
    return [warning, totals.describe()] if only_read else [totals.describe()]
