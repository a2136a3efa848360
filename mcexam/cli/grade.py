"""`mcexam grade`: one student against an exercise, or a class against an exam's folder."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mcexam.cli.command import Speaking, misuse
from mcexam.cli.output import DOCUMENT_FORMATS, PATH, Output, complain, output_options, spare_inputs
from mcexam.cli.progress import progress_bar
from mcexam.cli.solve import read_exercise
from mcexam.marking import grade as grade_answers
from mcexam.marking.limits import MAX_ANSWERS_BYTES
from mcexam.model.errors import McexamError, Source
from mcexam.model.saving import cannot_write, save
from mcexam.model.tolerance import TOLERANCE
from mcexam.parser.files import check_size, decode, read_source

if TYPE_CHECKING:
    from mcexam.gradebook import Gradebook, Mark

_STDIN = Path("-")


@click.command(cls=Speaking)
@click.argument("exercise", type=PATH)
@click.argument("answers", type=PATH)
@click.option("--ask", multiple=True)
@click.option("--tolerance", metavar="X")
@click.option("--float", "floats", is_flag=True)
@click.option("--rules", type=PATH, metavar="FILE")
@click.option("--student", metavar="ID")
@click.option("--feedback", type=PATH, metavar="DIR")
@output_options({**DOCUMENT_FORMATS, "csv": ".csv"})
def grade(
    exercise: Path,
    answers: Path,
    ask: tuple[str, ...],
    tolerance: str | None,
    floats: bool,
    rules: Path | None,
    student: str | None,
    feedback: Path | None,
    output: Output,
) -> None:
    spare_inputs(output.path, [exercise, answers, rules])
    if exercise.is_dir() or exercise.name == "exam.json":
        _refuse("grade.only_student", {"--ask": ask, "--tolerance": tolerance, "--float": floats})
        _grade_class(exercise, answers, rules, student, feedback, output)
        return
    if exercise == answers == _STDIN:
        raise misuse("grade.two_pipes")
    problem = read_exercise(exercise)
    options = {"--rules": rules, "--student": student, "--feedback": feedback}
    _refuse("grade.only_class", options | {"csv": output.format == "csv"})
    report = grade_answers(
        problem, _read_answers(answers), ask=ask, tolerance=tolerance or TOLERANCE, floats=floats
    )
    if output.format == "json":
        output.write_json(report.to_dict(output.lang))
    else:
        output.show([report.document(output.voice)])


def _refuse(key: str, options: dict[str, object]) -> None:
    for name, given in options.items():
        if given:
            raise misuse(key, name=name)


def _read_answers(path: Path) -> Source:
    if path != _STDIN:
        return read_source(path, MAX_ANSWERS_BYTES)
    data = sys.stdin.buffer.read(MAX_ANSWERS_BYTES + 1)
    check_size(len(data), "<stdin>", MAX_ANSWERS_BYTES)
    return decode(data, "<stdin>")


def _grade_class(
    folder: Path,
    responses: Path,
    rules: Path | None,
    student: str | None,
    feedback: Path | None,
    output: Output,
) -> None:
    from mcexam.exam import load_exam
    from mcexam.gradebook import mark_class

    exam = load_exam(folder)
    _spare_folder(folder if folder.is_dir() else folder.parent, [output.path, feedback])
    with progress_bar("grade.progress") as progress:
        book = mark_class(exam, responses, rules, progress)
    one = None if student is None else book.student(student)
    if feedback:
        marks = [one] if one else list(book.marks.values())
        _write_pages(book, marks, feedback, output, [responses, rules])
    if output.format == "csv" or (output.path and output.path.suffix.lower() == ".csv"):
        output._replace(format="csv").write(book.to_csv())
        if output.path:
            _show(book, one, _on_console(output))
            return
    else:
        _show(book, one, output)
    if not one and (output.path or output.format in ("csv", "pdf")):
        _warn(book, output)


def _spare_folder(folder: Path, targets: list[Path | None]) -> None:
    for target in targets:
        if target and target.resolve().is_relative_to(folder.resolve()):
            raise McexamError("gradebook.inside_exam", path=str(target), folder=str(folder))


def _on_console(output: Output) -> Output:
    """Where the summary goes once `-o` has taken the marks."""
    usual = "text" if sys.stdout.isatty() else "markdown"
    format = output.format if output.format in ("text", "markdown", "json") else usual
    return output._replace(format=format, path=None)


def _show(book: "Gradebook", one: "Mark | None", output: Output) -> None:
    from mcexam.gradebook.pages import page
    from mcexam.gradebook.summary import summary

    if output.format == "json":
        output.write_json((book._replace(marks={one.id: one}) if one else book).to_dict())
    else:
        output.show([page(book, one, output.voice) if one else summary(book, output.voice)])


def _warn(book: "Gradebook", output: Output) -> None:
    """Nobody goes without a mark in silence, even when no summary reaches the console."""
    from mcexam.gradebook.summary import notices
    from mcexam.render import plain

    for line in notices(book.notices, output.voice).items:
        complain(plain(line, output.voice.catalogue))


def _write_pages(
    book: "Gradebook", marks: list["Mark"], folder: Path, output: Output, inputs: list[Path | None]
) -> None:
    from mcexam.gradebook.pages import page, page_path
    from mcexam.render.publish import publish

    chosen, voice = click.get_current_context().params["format"], output.voice
    format = "html" if chosen in (None, "json", "csv") else chosen
    paths = [page_path(folder, mark, format) for mark in marks]
    for path in paths:
        spare_inputs(path, inputs)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(folder, error) from None
    with progress_bar("gradebook.writing") as progress:
        for done, (mark, path) in enumerate(zip(marks, paths, strict=True), 1):
            save(path, publish([page(book, mark, voice)], format, voice.catalogue))
            progress(done, len(marks))
