from zonk_table.storage import pictures
from zonk_table.storage.pictures import Pictures


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_pictures_go_oldest_first(tmp_path):
    for number in (8, 9, 10):
        Pictures(tmp_path, most_bytes=25).put(number, bytes(10), {"dice": []})
    assert names(tmp_path) == ["10.jpg", "10.json", "9.jpg", "9.json"]


def test_pictures_give_way_on_a_nearly_full_disk(tmp_path, monkeypatch):
    kept = Pictures(tmp_path)
    for number in (1, 2, 3):
        kept.put(number, bytes(10))
    monkeypatch.setattr(pictures, "free_bytes", lambda _: pictures.LEAST_FREE_BYTES + 1 - len(names(tmp_path)))
    kept.put(4, bytes(10))
    assert names(tmp_path) == ["3.jpg", "4.jpg"]
    monkeypatch.setattr(pictures, "free_bytes", lambda _: 0)
    kept.put(5, bytes(10))
    assert names(tmp_path) == []
