"""The options that name a labelled file, for `train` and `evaluate`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from moodline.cli import common
from moodline.cli.option_groups import option_group
from moodline.learning.labelled import Labelled, read_labelled
from moodline.sources.columns import TEXT
from moodline.sources.files import read_table


@dataclass(frozen=True)
class LabelledFile:
    path: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A table of texts and their labels.")
    ] = None
    file: Annotated[Path | None, typer.Option("--file", "-f", help="The same as FILE.")] = None
    column: common.Column = None
    label_column: common.LabelColumns = None
    input_format: common.Format = None
    sheet: common.Sheet = None
    encoding: common.Encoding = None

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.path, self.file) if path]

    def read(self) -> Labelled:
        if len(self.paths) != 1:
            raise typer.BadParameter("Give one labelled file.")
        text = TEXT.named(self.column)
        with common.source_of(self.paths[0], self.encoding) as source:
            table = read_table(source, text, self.input_format, self.sheet)
            return read_labelled(table, text, self.label_column or ())


with_labelled_file = option_group("given", LabelledFile)
