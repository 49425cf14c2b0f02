"""Serve the lab on loopback: python -m testdriver_lab [--port N] [MUTATION ...]"""

import argparse
import logging

from werkzeug.serving import make_server

from testdriver_lab.app import create_app
from testdriver_lab.catalogue import UnknownMutation


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m testdriver_lab", description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("mutations", nargs="*", metavar="MUTATION")
    arguments = parser.parse_args()
    try:
        app = create_app(arguments.mutations)
    except UnknownMutation as error:
        parser.error(str(error))
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    print(f"The lab is at http://127.0.0.1:{arguments.port}", flush=True)
    make_server("127.0.0.1", arguments.port, app, threaded=True).serve_forever()


if __name__ == "__main__":
    main()
