"""The options that every recipe takes."""

import argparse
import logging
from pathlib import Path

import torch

from moodline.engines.model_folder import SHIPPED_WEIGHTS
from recipes.corpora import Corpora
from recipes.teacher import SavedNetwork, Teacher
from recipes.training_data import TrainingData


def teacher_in(work: Path) -> Teacher:
    """The shipped `neural`, with its outputs kept beside `work` for every student."""
    return SavedNetwork.in_folder(SHIPPED_WEIGHTS / "neural", work.parent)


def parse_arguments(engine: str) -> tuple[TrainingData, Path]:
    """The training data, and the folder for the engine's checkpoints and model."""
    parser = argparse.ArgumentParser(
        description=f"Build the {engine} engine, or go on building it."
    )
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--work", type=Path, default=Path("build"), help="where results are kept")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    for logger in ("recipes", "__main__"):
        logging.getLogger(logger).setLevel(logging.INFO)
    torch.set_flush_denormal(True)
    work = arguments.work / engine
    work.mkdir(parents=True, exist_ok=True)
    return TrainingData(Corpora(arguments.data), arguments.seed), work
