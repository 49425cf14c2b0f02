"""Whatever the schema, a reset and the end of a run give back exactly what the database held."""

import pytest
from sqlalchemy import create_engine, text

from testdriver import TestdriverError
from testdriver.intent.state import freeze
from tests.database.conftest import on
from tests.kit.databases import execute


def seen_and_undone(db, *writes, **members):
    """The records before and after the writes, which are made in each of two runs."""
    held, world = db.dump(), db.world(**members)
    with world._in_use():
        records = []
        for _ in range(2):
            world.reset()
            before = world.record()
            db(*writes)
            records.append((before, world.record()))
    assert db.dump() == held
    assert records[0] == records[1]
    assert before != records[0][1]
    return records[0]


def test_rows_are_keyed_and_sequences_begin_again(db):
    db(
        "CREATE TABLE notes (id ID, text varchar(9))",
        "INSERT INTO notes (text) VALUES ('a'), ('b')",
    )
    db("INSERT INTO notes (text) VALUES ('c')", "DELETE FROM notes WHERE id = 3")
    before, after = seen_and_undone(
        db,
        "INSERT INTO notes (text) VALUES ('é')",
        "UPDATE notes SET text = 'A' WHERE id = 1",
        "DELETE FROM notes WHERE id = 2",
    )
    assert before == {"notes": {"1": {"id": 1, "text": "a"}, "2": {"id": 2, "text": "b"}}}
    assert after == {"notes": {"1": {"id": 1, "text": "A"}, "4": {"id": 4, "text": "é"}}}
    assert db("INSERT INTO notes (text) VALUES ('d')", "SELECT max(id) FROM notes") == [(4,)]


def test_foreign_keys_with_a_cycle_cascades_and_a_swapped_unique_value(db):
    db(
        "CREATE TABLE teams (id int PRIMARY KEY, name varchar(9) UNIQUE, boss int)",
        "CREATE TABLE people (id int PRIMARY KEY, tm int REFERENCES teams (id) ON DELETE CASCADE)",
        "CREATE TABLE pets (id int PRIMARY KEY, who int REFERENCES people (id) ON DELETE CASCADE)",
        "INSERT INTO teams VALUES (1, 'a', NULL), (2, 'b', NULL), (3, 'c', NULL)",
        "INSERT INTO people VALUES (1, 1), (2, 2), (3, 3)",
        "INSERT INTO pets VALUES (1, 1)",
        "UPDATE teams SET boss = id",
    )
    if db.kind != "sqlite":
        db("ALTER TABLE teams ADD FOREIGN KEY (boss) REFERENCES people (id)")
    seen_and_undone(
        db,
        "UPDATE teams SET boss = NULL",
        "DELETE FROM teams WHERE id = 3",
        "INSERT INTO teams VALUES (4, 'c', NULL)",
        "INSERT INTO people VALUES (4, 4)",
        "UPDATE teams SET boss = 4 WHERE id = 4",
    )
    names = [(1, "x"), (2, "a"), (1, "b")]
    seen_and_undone(db, *(f"UPDATE teams SET name = '{n}' WHERE id = {id}" for id, n in names))
    with pytest.raises(Exception, match=r"(?i)foreign key"):
        db("INSERT INTO people VALUES (9, 9)")


def test_triggers_are_not_set_off_and_still_work_afterwards(db):
    db("CREATE TABLE notes (id int PRIMARY KEY)", "CREATE TABLE trail (note int)")
    db("INSERT INTO notes VALUES (1)")
    if db.kind == "postgresql":
        db(
            "CREATE FUNCTION log() RETURNS trigger AS 'BEGIN INSERT INTO trail VALUES (NEW.id); "
            "RETURN NEW; END' LANGUAGE plpgsql",
            "CREATE FUNCTION no() RETURNS trigger AS 'BEGIN RAISE ''no''; END' LANGUAGE plpgsql",
            "CREATE TRIGGER log AFTER INSERT ON notes FOR EACH ROW EXECUTE FUNCTION log()",
            "CREATE TRIGGER no BEFORE DELETE ON trail EXECUTE FUNCTION no()",
            "ALTER TABLE trail ENABLE ALWAYS TRIGGER no",
        )
    else:
        refuse = "SELECT RAISE(ABORT, 'no')" if db.kind == "sqlite" else "SIGNAL SQLSTATE '45000'"
        db(
            "CREATE TRIGGER log AFTER INSERT ON notes FOR EACH ROW "
            "BEGIN INSERT INTO trail VALUES (NEW.id); END",
            f"CREATE TRIGGER keep BEFORE DELETE ON trail FOR EACH ROW BEGIN {refuse}; END",
        )
    _, after = seen_and_undone(db, "DELETE FROM notes", "INSERT INTO notes VALUES (2)")
    assert after["trail"] == [{"note": 2}]
    assert db("INSERT INTO notes VALUES (3)", "SELECT * FROM trail") == [(3,)]
    with pytest.raises(Exception, match=r"no|45000|1644"):
        db("DELETE FROM trail")


def test_odd_names_composite_keys_no_key_views_and_generated_columns(db):
    odd = '"Or""der %s :x é;"'
    db(
        f'CREATE TABLE {odd} ("select" varchar(9), "a b" int, r int, '
        'twice int GENERATED ALWAYS AS (r * 2) STORED, PRIMARY KEY ("a b", "select"))',
        f"""INSERT INTO {odd} ("select", "a b", r) VALUES ('x,y', 1, 1), ('z', 2, 2)""",
        "CREATE TABLE bag (a int)",
        "INSERT INTO bag VALUES (2), (1), (1), (NULL)",
        "CREATE VIEW total AS SELECT count(*) AS n FROM bag",
    )
    writes = [f"UPDATE {odd} SET r = 5", "INSERT INTO bag VALUES (1)"]
    _, after = seen_and_undone(db, *writes)
    assert after.keys() == {'Or"der %s :x é;', "bag"}
    twice = {key: row["twice"] for key, row in after['Or"der %s :x é;'].items()}
    assert twice == {'1,"x,y"': 10, "2,z": 10}
    assert [row["a"] for row in after["bag"]] == [1, 1, 1, 2, None]
    assert seen_and_undone(db, *writes, tables=["total"])[1] == {"total": [{"n": 5}]}
    assert seen_and_undone(db, *writes, leave_out=["Or*"])[1].keys() == {"bag"}


TYPES = {
    "sqlite": [
        ("blob", "x'00ff'", "\\x00ff"),
        ("real", "9e999", "inf"),
        ("text", "CAST(x'ff' AS text)", "\\xff"),
        ("", "1.5", 1.5),
    ],
    "postgresql": [
        ("bytea", "'\\x00ff'", "\\x00ff"),
        ("float8", "'NaN'", "NaN"),
        ("numeric", "10.50", 10.5),
        ("numeric", "0.12345678901234567890", "0.12345678901234567890"),
        ("timestamptz", "'2020-01-02 03:04+02'", "2020-01-02T01:04:00+00:00"),
        ("date", "'infinity'", "infinity"),
        ("interval", "'1 mon 2 days'", "P1M2D"),
        ("json", """'{"a":  [1]}'""", {"a": [1]}),
        ("jsonb", "'null'", None),
        ("int[]", "'{{1},{2}}'", [[1], [2]]),
        ("int4range", "'[1,3]'", "[1,4)"),
        ("point", "'(1,2)'", "(1,2)"),
        ("xml", "'<a/>'", "<a/>"),
        ("inet", "'::1'", "::1"),
        ("tsvector", "'a b'", "'a' 'b'"),
        ("mood", "'glad'", "glad"),
        ("boolean", "true", True),
    ],
    "mariadb": [
        ("blob", "x'00ff'", "\\x00ff"),
        ("decimal(30,20)", "0.12345678901234567891", "0.12345678901234567891"),
        ("datetime(6)", "'2020-01-02 03:04'", "2020-01-02T03:04:00"),
        ("timestamp NULL", "NULL", None),
        ("time", "'30:00'", "1 day, 6:00:00"),
        ("set('a','b')", "'a,b'", "a,b"),
        ("bit(3)", "5", "\\x05"),
        ("point", "POINT(1, 2)", "POINT(1 2)"),
        ("json", "'[1]'", "[1]"),
        ("float", "1.5", 1.5),
    ],
}


@pytest.mark.parametrize("others", [0, 2500], ids=["small", "large"])
def test_column_types(db, others):
    types, written, read = zip(*TYPES[db.kind], strict=True)
    if db.kind == "postgresql":
        db("CREATE TYPE mood AS ENUM ('glad')")
    columns = ", ".join(f"c{at} {kind}" for at, kind in enumerate(types))
    db(f"CREATE TABLE t (id int PRIMARY KEY, {columns})")
    db(f"INSERT INTO t VALUES (0, {', '.join(written)})")
    if others:
        db.fill("t (id)", "n", others)
    if db.kind == "sqlite":
        db.dump = lambda: db("SELECT id, quote(c0), c1, hex(c2), c3 FROM t")
    before, _ = seen_and_undone(db, "DELETE FROM t WHERE id = 0")
    assert tuple(freeze(before)["t"]["0"].values())[1:] == read


def test_while_the_app_holds_a_connection(db):
    db("CREATE TABLE a (id int PRIMARY KEY, n int)", "INSERT INTO a VALUES (1, 1)")
    db("CREATE TABLE b (id int PRIMARY KEY, a int REFERENCES a (id))")
    engine = create_engine(db.url)
    with engine.connect() as app:
        app.execute(text("SELECT * FROM a, b")).all()  # and its transaction stays open
        seen_and_undone(db, "UPDATE a SET n = 2", "INSERT INTO b VALUES (1, 1)")
        app.rollback()
        assert app.execute(text("SELECT n FROM a")).all() == [(1,)]
    engine.dispose()


def test_a_table_that_a_run_makes_is_seen_and_goes(db):
    db("CREATE TABLE a (id int PRIMARY KEY)")
    _, after = seen_and_undone(db, "CREATE TABLE stray (n int)", "INSERT INTO stray VALUES (1)")
    assert after["stray"] == [{"n": 1}]


@pytest.mark.parametrize("form", ["connection", "nothing", "sql", "file"])
def test_a_seed_is_there_in_each_run_and_not_afterwards(db, form, tmp_path):
    db("CREATE TABLE a (id ID, t varchar(9))", "INSERT INTO a (t) VALUES ('own')")
    sql = "INSERT INTO a (t) VALUES ('5%')"
    (tmp_path / "seed.sql").write_text(f"{sql};\r\nUPDATE a SET t = t;\r\n", encoding="utf-8-sig")
    seed = {
        "connection": lambda connection: connection.execute(text(sql)),
        "nothing": lambda: db(sql),
        "sql": sql,
        "file": str(tmp_path / "seed.sql"),
    }[form]
    before, _ = seen_and_undone(db, "DELETE FROM a", seed=seed)
    assert before["a"] == {"1": {"id": 1, "t": "own"}, "2": {"id": 2, "t": "5%"}}


@on("sqlite")
def test_virtual_tables_and_tables_without_a_rowid(db):
    db(
        "CREATE VIRTUAL TABLE words USING fts5(body)",
        "CREATE TABLE k (a PRIMARY KEY) WITHOUT ROWID",
    )
    db.fill("words", "'word ' || n", 600)
    db.fill("k", "n", 600)
    _, after = seen_and_undone(db, "INSERT INTO words VALUES ('new')", "DELETE FROM k WHERE a = 7")
    assert after.keys() == {"words", "k"} and db("PRAGMA journal_mode") == [("wal",)]
    assert after["words"][1:] == [{"body": "new"}] and after["k"]["7"] == "<deleted>"
    assert db("SELECT count(*) FROM words WHERE words MATCH 'new OR word'") == [(600,)]


@on("postgresql", "superuser")
def test_schemas_partitions_heirs_and_stored_views(db):
    db(
        "CREATE SCHEMA audit",
        "CREATE TABLE audit.t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, n int)",
        "CREATE TABLE p (id int PRIMARY KEY, t int REFERENCES audit.t) PARTITION BY HASH (id)",
        *(
            f"CREATE TABLE p{r} PARTITION OF p FOR VALUES WITH (MODULUS 2, REMAINDER {r})"
            for r in "01"
        ),
        "CREATE TABLE a (n int); CREATE TABLE heir () INHERITS (a); INSERT INTO heir VALUES (1)",
        "INSERT INTO audit.t (n) VALUES (1); INSERT INTO p VALUES (1, 1), (2, 1), (3, 1)",
        "CREATE MATERIALIZED VIEW m AS SELECT count(*) FROM p",
    )
    _, after = seen_and_undone(
        db,
        "UPDATE audit.t SET n = 2; INSERT INTO audit.t (n) VALUES (3); INSERT INTO a VALUES (2)",
        "DELETE FROM p WHERE id < 3; REFRESH MATERIALIZED VIEW m",
    )
    assert after.keys() == {"audit.t", "p", "a", "heir"} and after["a"] == [{"n": 2}]
    assert db("TABLE m") == [(3,)]


@on("postgresql")
def test_what_could_not_be_put_back_is_refused_before_any_run(db, postgresql_server):
    admin = f"{postgresql_server.admin.rpartition('/')[0]}/{db.url.rpartition('/')[2]}"
    execute(admin, "CREATE TABLE theirs (n int); GRANT SELECT, INSERT ON theirs TO public")
    with pytest.raises(TestdriverError, match="could not put theirs back"), db.world()._in_use():
        pass
    assert db.dump() == {}


@on("mariadb")
def test_a_sequence_of_its_own(db):
    db("CREATE SEQUENCE s", "CREATE TABLE a (id int PRIMARY KEY)")
    assert "1" in seen_and_undone(db, "INSERT INTO a VALUES (NEXTVAL(s))")[1]["a"]
