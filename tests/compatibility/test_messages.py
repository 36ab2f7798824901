"""What earlier code sent or stored means the same today. `pin.py` says how to add samples."""

import msgspec
import pytest
from compatibility.pin import pinned_samples, unpinned_samples
from compatibility.samples import bytes_of, defaults_in, formats, reading, without_new_fields


def name_of(sample):
    return " ".join(filter(None, (sample[key] for key in ("file", "format", "tag", "case"))))


@pytest.mark.parametrize("sample", pinned_samples(), ids=name_of)
def test_a_sample_means_the_same_and_is_written_the_same(sample):
    kind, codec = formats()[sample["format"]]
    value = codec.decode(bytes_of(sample), type=kind)

    assert without_new_fields(reading(value, codec), value, sample["reads"]) == sample["reads"]
    assert sample.get("defaults", {}).items() <= defaults_in(value, codec).items()
    written = without_new_fields(codec.decode(codec.encode(value)), value, sample["reads"])
    assert codec.encode(written) == bytes_of(sample)


def test_every_message_and_field_has_a_sample():
    unpinned = {f"{sample['format']} {sample['tag']}" for sample in unpinned_samples()}
    assert not unpinned, "run: PYTHONPATH=tests python -m compatibility.pin messages"


@pytest.mark.parametrize(
    "name", ["bus", "bus command", "journal input", "table event", "ws request", "ws pushed"]
)
def test_renaming_a_class_would_keep_its_tag(name):
    """A subclass inherits an explicit tag, but works out a derived one from its own name."""
    derived = [
        tag
        for tag, kind in formats()[name].by_tag().items()
        if msgspec.defstruct("Renamed", [], bases=(kind.cls,)).__struct_config__.tag != tag
    ]
    assert not derived
