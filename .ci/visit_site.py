"""The installed site starts, and has its pages, scripts and glossary."""

import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

command, build = sys.argv[1:]
with subprocess.Popen([command, "serve", build, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
    try:
        address = server.stdout.readline().split()[-1]
        link = Path(build, "site/links.csv").read_text().split()[-1].rpartition(",")[2]
        for page in (link, *(address + path for path in ("glossary", "assets/lab.js", "practice/mixed"))):
            with build_opener(ProxyHandler({})).open(page, timeout=60) as response:
                assert response.read()
    finally:
        server.terminate()
