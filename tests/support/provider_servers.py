"""A loopback server that speaks one of `provider_formats`."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from provider_formats import CUT, Rejected, Thinking, cut_at_stops, require
from scripted import Raw


class ProviderServer:
    """`script` may also give a `Raw`, or a dict that is the whole body."""

    def __init__(self, kind, script=None):
        self.format, self.script = kind(), script
        self.addresses, self.bodies, self.asked, self.rejections = [], [], [], []
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                server.addresses.append(self.path)
                server.answer(self.path.partition("?")[0], self.headers, body).send(self)

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        url = f"http://127.0.0.1:{self._http.server_port}{kind.base}"
        self.settings = {"model": kind.model, "api_base": url, "api_key_env": "PROVIDER_KEY"}

    def answer(self, path, headers, body):
        self.bodies.append(body)
        try:
            require(path == self.format.path, f"Nothing is at {path}")
            require(self.format.has_key(headers), "Incorrect API key provided")
            self.asked.append(asked := self.format.read(body))
        except Rejected as rejected:
            self.rejections.append(str(rejected))
            return Raw(400, json.dumps(self.format.error(400, str(rejected))))
        turn = self.script(asked)
        if isinstance(turn, Raw | dict):
            return turn if isinstance(turn, Raw) else Raw(200, json.dumps(turn))
        blocks = [one for one in turn if one is not CUT and (asked.reasons or not isinstance(one, Thinking))]
        return Raw(200, json.dumps(self.format.write(list(cut_at_stops(blocks, asked.stop)), CUT in turn)))

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
