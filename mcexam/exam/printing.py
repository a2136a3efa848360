"""An exam's PDF files."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mcexam.exam import pages
from mcexam.exam.folder import file_name
from mcexam.exam.record import Exam, Paper
from mcexam.explain.voice import Voice
from mcexam.model.progress import Progress
from mcexam.render.pdf import render_pdf


def print_papers(exam, papers, solutions, folder, prefix, voice, progress):
    import time

    T = [0] * 4
    (folder / "sheets").mkdir()
    (folder / "solutions").mkdir()
    sheets = []
    for paper in papers:
        t = time.process_time()
        sheets.append(pages.sheet(exam, paper, solutions, voice))
        (folder / "sheets" / file_name(paper.id)).write_bytes(
            render_pdf(sheets[-1:], voice.catalogue)
        )
        (folder / "solutions" / file_name(paper.id)).write_bytes(
            render_pdf([pages.solved_sheet(exam, paper, solutions, voice)], voice.catalogue)
        )
    (folder / f"{prefix}all-sheets.pdf").write_bytes(
        render_pdf(sheets, voice.catalogue, duplex=True)
    )
    (folder / "key.pdf").write_bytes(render_pdf([pages.key(exam, voice)], voice.catalogue))
