"""The seals on stored files: their exact forms, and that each notices damage."""

from simsorry import sealing


def test_a_seal_of_json_ignores_the_order_of_keys_and_must_be_whole():
    seal = sealing.seal_of({"b": [2], "a": 1})
    assert seal == "ae8a9a5052464275"
    assert sealing.is_intact({"a": 1, "b": [2]}, seal)
    assert not sealing.is_intact({"a": 1, "b": [3]}, seal)
    assert not any(sealing.is_intact({"a": 1, "b": [2]}, other) for other in (seal[:8], "", None))


def test_a_sealed_file_is_read_only_whole_and_under_its_own_key(tmp_path):
    path = tmp_path / "sealed"
    assert sealing.read_sealed(path, "key") is None
    sealing.write_sealed(path, "key", b"content")
    assert (sealing.read_sealed(path, "key"), sealing.read_sealed(path, "other")) == (b"content", None)
    path.write_bytes(path.read_bytes()[:-1])
    assert sealing.read_sealed(path, "key") is None


def test_a_seal_inside_a_file_covers_every_byte():
    seal, content = "crc32 fb20a038", sealing.fill_in_seal(f"head {sealing.BLANK_SEAL} tail".encode())
    assert content == f"head {seal} tail".encode()
    assert sealing.filled_seal_holds(content, seal)
    for at in range(len(content)):
        assert not sealing.filled_seal_holds(content[:at] + b"?" + content[at + 1 :], seal)


def test_a_list_of_seals_finds_changed_and_new_files(tmp_path):
    seal_list, files = tmp_path / "seals.txt", [tmp_path / name for name in ("same", "changed", "new")]
    for path in files:
        path.write_text("content")
    assert sealing.unsealed_files(seal_list, files) == files
    sealing.seal_files(seal_list, files[:2])
    files[1].write_text("other content")
    assert sealing.unsealed_files(seal_list, files) == files[1:]
