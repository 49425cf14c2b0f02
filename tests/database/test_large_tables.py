import json
import zlib

import pytest

from testdriver.evidence.blobs import shelf
from testdriver.intent import large_tables
from testdriver.intent.state import freeze
from tests.database.conftest import ONE_OF_EACH, on
from tests.database.test_putting_back import seen_and_undone

WRITES = [
    "UPDATE big SET name = 'N7' WHERE id = 7",
    "UPDATE big SET name = name WHERE id = 8",
    "DELETE FROM big WHERE id = 2500",
    "INSERT INTO big VALUES (9000, 'new')",
]


@pytest.fixture
def big(db):
    db("CREATE TABLE big (id int PRIMARY KEY, name varchar(40))")
    db.fill("big", "n, 'n' || n", 3000)


def test_only_what_differs_is_in_the_record_and_a_claim_sees_all(db, big):
    before, after = seen_and_undone(db, *WRITES)
    assert len(json.dumps(after)) < 300
    assert after["big"].keys() - before["big"].keys() == {"7", "2500", "9000"}
    old, new = freeze(before)["big"], freeze(after)["big"]
    assert (old["7"]["name"], new["7"]["name"], new["1234"]["name"]) == ("n7", "N7", "n1234")
    assert "2500" in old and "2500" not in new and "0" not in new and 7 not in new
    expected = {str(n): {"id": n, "name": f"n{n}"} for n in range(1, 3001)}
    assert old == expected and expected == old and old != new
    del expected["2500"]
    expected |= {"7": {"id": 7, "name": "N7"}, "9000": {"id": 9000, "name": "new"}}
    assert list(new.items()) == list(expected.items()) and len(new) == 3000
    with pytest.raises(TypeError):
        new["1"]["name"] = ""


def test_without_a_key(db):
    db("CREATE TABLE log (n int)")
    db.fill("log", "n % 1000", 3000)
    _, after = seen_and_undone(db, "INSERT INTO log VALUES (1)")
    assert after["log"][1:] == [{"n": 1}]
    _, after = seen_and_undone(db, "INSERT INTO log VALUES (1)", "DELETE FROM log WHERE n = 2")
    numbers = [row["n"] for row in freeze(after)["log"]]
    assert (len(freeze(after)["log"]), numbers.count(1), numbers.count(2)) == (2998, 4, 0)


@ONE_OF_EACH
def test_the_digest_is_of_the_rows_and_leaves_masked_columns_out(db, big):
    def digests():
        worlds = db.world(), db.world(ignore=["record.big.*.name"])
        return [world.record()["big"][large_tables.AT_RESET] for world in worlds]

    first = digests()
    db("UPDATE big SET name = 'other' WHERE id = 5")
    second = digests()
    assert first[0] != second[0] and first[1] == second[1]


def test_rows_of_a_seed_are_part_of_the_reset(db):
    db("CREATE TABLE big (id int PRIMARY KEY, name varchar(9))")
    before, after = seen_and_undone(db, *WRITES, seed=lambda: db.fill("big", "n, 'n'", 3000))
    assert len(before["big"]) == 2 and len(after["big"]) == 5


@on("sqlite")
def test_credentials_in_it_are_not_stored(db):
    db("CREATE TABLE users (id int PRIMARY KEY, password text)")
    db.fill("users", "n, 'hunter' || n", 600)
    record = db.world().record()
    assert freeze(record)["users"]["9"]["password"] == "hunter9"
    (stored,) = shelf.named_in(record).values()
    page = zlib.decompressobj().decompress(stored.partition(b"]]]")[2])
    assert b'"id":9,' in page and b"hunter" not in page
