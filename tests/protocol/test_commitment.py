import hashlib

from duelhall_protocol import commitment


def test_the_commitment_is_the_documented_hash():
    text = 'duelhall-seed-v1\nab\nm\nr\n{"a":true,"b":"x"}'
    expected = hashlib.sha256(text.encode()).hexdigest()
    assert commitment("ab", "m", "r", {"b": "x", "a": True}) == expected
