"""Analysing a Spark DataFrame, batch or streaming, on its workers."""

import atexit
import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import mkdtemp

import pyarrow as pa

from moodline.api import EngineChoice, analyze_batch, as_text
from moodline.engines.engine import BATCH_TEXTS, Engine, Options
from moodline.engines.registry import DEFAULT_ENGINE, load, load_with
from moodline.errors import InputError, OutputError
from moodline.extras import needs_extra
from moodline.sinks.results import free_names
from moodline.sources.columns import TEXT

with needs_extra("spark", "moodline.spark"):
    from pyspark import SparkContext, SparkFiles, TaskContext
    from pyspark.errors import AnalysisException, PySparkException
    from pyspark.sql import DataFrame, SparkSession
    from pyspark.sql.pandas.types import from_arrow_schema
    from pyspark.sql.types import StructType

_ROWS_A_TASK = 20_000


@dataclass(frozen=True)
class _Sent:
    """An engine as a worker finds it. Its paths lead into the files that Spark has fetched."""

    source: str | Path
    options: Options

    @classmethod
    def of(cls, engine: Engine, context: SparkContext) -> "_Sent":
        source, options = engine.reload[1]
        lexicons = tuple(_send(path, context) for path in options.lexicons)
        sent = _send(source, context) if isinstance(source, Path) else source
        return cls(sent, replace(options, lexicons=lexicons))

    def loaded(self) -> Engine:
        """The registry keeps it, so a worker process loads it once."""
        root = Path(SparkFiles.getRootDirectory())
        source = root / self.source if isinstance(self.source, Path) else self.source
        lexicons = tuple(root / path for path in self.options.lexicons)
        threads = TaskContext.get().cpus()
        return load_with(source, replace(self.options, threads=threads, lexicons=lexicons))


def analyze(
    frame: DataFrame,
    column: str = "text",
    *,
    engine: EngineChoice = DEFAULT_ENGINE,
    explain: bool = False,
    fine: bool = False,
    opinions: bool = False,
) -> DataFrame:
    """The frame with the result columns added, as `Analyses.to_arrow` names them.

    moodline must be installed on the workers. A model folder or lexicon is sent to them.
    """
    column = TEXT.named(column).find(frame.columns, "The data frame")
    if (kind := frame.schema[column].dataType.typeName()) in ("array", "map", "struct", "binary"):
        raise InputError(f"The column {column!r} is {kind}, not text.")
    loaded = engine if isinstance(engine, Engine) else load(engine)
    asked = {"explain": explain, "fine": fine, "opinions": opinions}
    ours = analyze_batch(loaded, [], **asked).to_arrow()
    # Spark tells no two names apart by their letter case.
    names = free_names([name.lower() for name in frame.columns], ours.column_names)
    added = from_arrow_schema(ours.rename_columns(names).schema)
    sent = _Sent.of(loaded, frame.sparkSession.sparkContext)

    def analysed(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        own = sent.loaded()
        for batch in batches:
            for part in pa.Table.from_batches([batch]).to_batches(BATCH_TEXTS):
                texts = list(map(as_text, part[column].cast(pa.large_string()).to_pylist()))
                results = analyze_batch(own, texts, **asked).to_arrow()
                arrays = [*part.columns, *(one.combine_chunks() for one in results.columns)]
                yield pa.record_batch(arrays, [*part.schema.names, *names])

    return frame.mapInArrow(analysed, StructType([*frame.schema, *added]))


def analyze_folder(
    master: str, folder: Path, column: str | None, output: Path, engine: Engine, **asked: bool
) -> int:
    """Parquet to Parquet, on the cluster at `master`. Gives the number of rows."""
    if not folder.exists():
        raise InputError(f"Cannot read {folder}: No such file or directory")
    if output.exists():
        raise OutputError(f"{output} exists. Spark writes a new folder: choose another name.")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    try:
        session = SparkSession.builder.master(master).appName("moodline").getOrCreate()
    except PySparkException as error:
        raise InputError(f"Spark did not start; it needs Java 17 or later. {error}") from None
    try:
        frame = session.read.parquet(str(folder.resolve()))
        rows: int = frame.count()
        # Spark sizes tasks by bytes, which would give hours of analysis to each.
        tasks = max(session.sparkContext.defaultParallelism, rows // _ROWS_A_TASK)
        column = TEXT.named(column).find(frame.columns, str(folder))
        results = analyze(frame.repartition(tasks), column, engine=engine, **asked)
        results.write.parquet(str(output.resolve()))
    except AnalysisException as error:
        raise InputError(f"{folder} cannot be read as Parquet: {error.getMessage()}") from None
    finally:
        session.stop()
    return rows


def _send(path: Path, context: SparkContext) -> Path:
    """Hands a file or folder to Spark. Gives its place among a worker's fetched files."""
    scratch = Path(mkdtemp(prefix="moodline-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    archive = shutil.make_archive(str(scratch / scratch.name), "tar", path.parent, path.name)
    context.addArchive(f"{archive}#{scratch.name}")
    return Path(scratch.name, path.name)
