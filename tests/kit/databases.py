"""Real database servers, on loopback and in a folder of their own. A missing one is installed."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from sqlalchemy import NullPool, create_engine, make_url
from sqlalchemy.exc import OperationalError

from testdriver import free_port
from testdriver.processes import end_tree

PASSWORD = "db-s3cret-pw"
_IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
_CONDA = Path(tempfile.gettempdir(), "testdriver-servers")
_PLACES = ["/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/usr/sbin", "/opt/homebrew/opt/*/bin"]
_PACKAGES = {  # in Debian, and in conda-forge
    "initdb": ("postgresql", "postgresql"),
    "mariadbd": ("mariadb-server-core", "mariadb"),
}


def program(name):
    def find():
        folders = [str(f) for place in _PLACES for f in sorted(Path("/").glob(place[1:]))[::-1]]
        own = [str(_CONDA / name / "bin"), os.environ["PATH"]]
        found = shutil.which(name, path=os.pathsep.join([*folders, *own]))
        return found and Path(found).resolve()

    debian, conda = _PACKAGES[name]
    with FileLock(f"{_CONDA}.lock"):
        if not find() and _IS_ROOT and shutil.which("apt-get"):
            subprocess.run(["apt-get", "update", "-qq"])
            install = ["apt-get", "install", "-qqy", "--no-install-recommends", debian]
            subprocess.run(install, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})
        if not find() and shutil.which("micromamba"):
            subprocess.run(
                ["micromamba", "create", "-qyp", _CONDA / name, "-c", "conda-forge", conda]
            )
    return find() or sys.exit(f"There is no {name}. Install {debian}, or micromamba.")


def execute(url, *statements):
    """The rows of the last statement."""
    engine = create_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT")
    with engine.connect().execution_options(no_parameters=True) as connection:
        for statement in statements:
            result = connection.exec_driver_sql(statement)
        return [tuple(row) for row in result] if result.returns_rows else None


@dataclass
class Server:
    admin: str

    def new_database(self, *, superuser=False):
        """The URL of an empty database, and of a user who owns that and nothing else."""
        name, url = f"app_{secrets.token_hex(4)}", make_url(self.admin)
        if url.get_backend_name() == "postgresql":
            role = f"CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}' {'SUPERUSER' * superuser}"
            execute(url, role, f"CREATE DATABASE {name} OWNER {name}")
        else:
            grant = f"GRANT ALL ON {name}.* TO {name}@'127.0.0.1' IDENTIFIED BY '{PASSWORD}'"
            execute(url, f"CREATE DATABASE {name} CHARACTER SET utf8mb4", grant)
        return url.set(username=name, password=PASSWORD, database=name).render_as_string(False)


@contextmanager
def _running(prepare, command, admin):
    with tempfile.TemporaryDirectory(prefix="testdriver-db-") as folder:
        how = {
            "cwd": folder,
            "env": {"HOME": folder, "PATH": os.defpath},
            "stdin": subprocess.DEVNULL,
        }
        if _IS_ROOT:  # neither server runs as root
            shutil.chown(folder, "nobody")
            how["user"] = "nobody"

        def filled(words):
            return [str(word).replace("FOLDER", folder) for word in words]

        made = subprocess.run(filled(prepare), capture_output=True, text=True, **how)
        assert made.returncode == 0, made.stdout + made.stderr
        with Path(folder, "log").open("w") as log:
            process = subprocess.Popen(filled(command), stdout=log, stderr=log, **how)
        try:
            deadline = time.monotonic() + 60
            while True:
                with suppress(OperationalError):
                    execute(admin, "SELECT 1")
                    break
                is_coming = process.poll() is None and time.monotonic() < deadline
                assert is_coming, Path(folder, "log").read_text()
                time.sleep(0.05)
            yield Server(admin)
        finally:
            end_tree(process.pid)
            process.wait()


def postgresql():
    initdb, port = program("initdb"), free_port()
    settings = ["listen_addresses=127.0.0.1", f"port={port}", "unix_socket_directories="]
    settings += ["fsync=off"]
    return _running(
        [initdb, "-D", "FOLDER/data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"],
        [initdb.with_name("postgres"), "-D", "FOLDER/data", *(f"--{each}" for each in settings)],
        f"postgresql+psycopg://postgres@127.0.0.1:{port}/postgres",
    )


def mariadb():
    server, port = program("mariadbd"), free_port()
    install = server.parent.parent / "bin" / "mariadb-install-db"
    common = ["--no-defaults", "--datadir=FOLDER/data", "--skip-name-resolve"]
    return _running(
        [install, *common, "--auth-root-authentication-method=normal", "--skip-test-db"],
        [server, *common, "--bind-address=127.0.0.1", f"--port={port}", "--socket=FOLDER/socket"],
        f"mysql+pymysql://root@127.0.0.1:{port}/mysql",
    )
