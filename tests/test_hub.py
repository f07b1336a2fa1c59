"""Transformers classifiers as engines: tiny ones made here, and a real one if it is at hand."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import invoke

import moodline
from moodline.errors import EngineError
from moodline.labels import FINE_EMOTIONS

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
hub = pytest.importorskip("huggingface_hub")

SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "good", "bad", "day", "the", "night"]
TEXTS = ["good day", "the bad night", "bad day", "the good good night", "\ud800"]
SPANISH = "El tren sale de la estación a las ocho de la mañana."


def tiny(labels=("NEG", "POS"), network="BertForSequenceClassification", **settings):
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "max_position_embeddings": 16}
    config = transformers.BertConfig(
        **sizes,
        **settings,
        vocab_size=len(WORDS),
        num_hidden_layers=1,
        num_attention_heads=1,
        initializer_range=0.6,
        id2label=dict(enumerate(labels)),
    )
    getattr(transformers, network)(config).save_pretrained("tiny")
    transformers.BertTokenizer({word: at for at, word in enumerate(WORDS)}).save_pretrained("tiny")
    return Path("tiny")


def with_settings(folder, **settings):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))
    return folder


def their_scores(folder, texts):
    classify = transformers.pipeline("text-classification", str(folder), top_k=None, device="cpu")
    return [{one["label"]: one["score"] for one in found} for found in classify(texts)]


def test_a_real_hub_model_is_evaluated_beside_ours():
    if not (hub.try_to_load_from_cache(SST2, "model.safetensors") or "").endswith("safetensors"):
        pytest.skip(f"needs: hf download {SST2}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hub.constants, "HF_HUB_OFFLINE", True)
        Path("mine.csv").write_text("text,label\nA lovely film,pos\nA dull mess,neg\n")
        report = json.loads(invoke("evaluate", "mine.csv", "-e", f"hf:{SST2}", "--format", "json"))
        assert (report["engine"], report["accuracy"]["value"]) == (f"hf:{SST2}", 1)
        with pytest.raises(EngineError, match="Cannot get nobody/nothing"):
            moodline.load("hf:nobody/nothing")


def test_emotion_labels_become_ours_where_they_match():
    folder = tiny(["Love", "JOY", "neutral", "anger"])
    engine = pickle.loads(pickle.dumps(moodline.load(folder)))
    assert engine.labels == ("happiness", "anger", "love")
    names = {"Love": "love", "JOY": "happiness", "neutral": "neutral", "anger": "anger"}
    ours = moodline.analyze(TEXTS, engine=engine, explain=True)
    for one, theirs in zip(ours, their_scores(folder, TEXTS[:-1]), strict=False):
        scores = {names[label]: score for label, score in theirs.items()}
        assert one.emotion == max(scores, key=scores.get)
        assert one.surety == pytest.approx(6 * max(scores.values()), abs=0.01)
        assert one.scores == pytest.approx({name: scores[name] for name in engine.labels}, abs=1e-3)
        assert (one.sentiment, one.intensity, one.evidence) == (None, None, None)


def test_stars_are_summed_into_sentiments():
    folder = tiny(["1 star", "2 stars", "3 stars", "4 stars", "5 stars"])
    one, [theirs] = moodline.analyze("good day", engine=folder), their_scores(folder, ["good day"])
    positive = theirs["4 stars"] + theirs["5 stars"]
    assert one.sentiment_scores["positive"] == pytest.approx(positive, abs=1e-3)
    assert (one.emotion, one.scores) == (None, None)


def test_a_multi_label_model_gives_every_likely_label():
    folder = tiny([*FINE_EMOTIONS, "neutral"], problem_type="multi_label_classification")
    one = moodline.analyze("good day", engine=folder, fine=True)
    [theirs] = their_scores(folder, ["good day"])
    likely = {label for label in FINE_EMOTIONS if theirs[label] >= 0.5}
    assert len(likely) > 1
    assert set(one.fine) == likely
    assert set(one.emotions) == {label.replace("joy", "happiness") for label in likely}


def test_a_long_text_is_read_to_its_end_and_affects_no_other():
    folder = tiny()
    windows = ["good day " * 6, "bad night " * 6, "the bad " * 6]
    found = moodline.analyze([*windows, "".join(windows), *TEXTS], engine=folder).values("valence")
    assert np.ptp(found[:3]) > 0.01
    assert found[3] == pytest.approx(np.mean(found[:3]), abs=1e-3)
    alone = [moodline.analyze(text, engine=folder).valence for text in TEXTS]
    assert found[4:] == pytest.approx(alone, abs=1e-3)


@pytest.mark.parametrize(
    ("listed", "reads"), [("en", False), ("[de, es]", True), ("multilingual", True), ("[", False)]
)
def test_the_model_card_says_which_languages_are_read(listed, reads):
    (tiny() / "README.md").write_text(f"---\nlanguage: {listed}\n---\n")
    assert (moodline.analyze(SPANISH, engine="tiny").sentiment is not None) == reads


def test_code_that_comes_with_a_model_is_never_run():
    folder = tiny()
    (folder / "own.py").write_text("open('ran', 'w')")
    path = folder / "tokenizer_config.json"
    own = {"auto_map": {"AutoTokenizer": ["own.Tokenizer", "own.Tokenizer"]}}
    path.write_text(json.dumps(json.loads(path.read_text()) | own))
    with_settings(folder, _attn_implementation_internal="own", transformers_weights="own.bin")
    assert moodline.analyze("good", engine=folder).sentiment
    with_settings(shutil.copytree(folder, Path("other")), auto_map={"AutoConfig": "own.Config"})
    with pytest.raises(EngineError, match="never run"):
        moodline.load("other")
    assert not Path("ran").exists()


def test_pickled_weights_are_refused():
    folder = tiny()
    torch.save({}, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(EngineError, match="pickles"):
        moodline.load(folder)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: tiny(network="BertModel"), "not a trained text classifier"),
        (lambda: tiny(["score"]), "numbers, not labels"),
        (lambda: with_settings(tiny(), model_type="unheard-of"), "Cannot open"),
        (lambda: (tiny() / "model.safetensors").write_text("cut short"), "Cannot open"),
        (lambda: (tiny() / "tokenizer.json").unlink(), "tokenizer"),
    ],
)
def test_a_model_that_cannot_classify_is_refused(make, message):
    make()
    with pytest.raises(EngineError, match=message):
        moodline.load("tiny")
