"""`mcexam grade`."""

from pathlib import Path

import click

from mcexam.cli.command import Speaking
from mcexam.cli.output import Output, output_options
from mcexam.cli.solve import read_exercise
from mcexam.marking import grade as grade_answers
from mcexam.marking.limits import MAX_ANSWERS_BYTES
from mcexam.parser.files import read_source


@click.command(cls=Speaking)
@click.argument("exercise", type=click.Path(path_type=Path, readable=False))
@click.argument("answers", type=click.Path(path_type=Path, readable=False))
@output_options()
def grade(exercise: Path, answers: Path, output: Output) -> None:
    report = grade_answers(read_exercise(exercise), read_source(answers, MAX_ANSWERS_BYTES))
    if output.format == "json":
        output.write_json(report.to_dict(output.lang))
    else:
        output.show([report.document(output.voice)])
