"""Run by the Python of a plain installation, away from the checkout: it must hold the model and the page."""

import re
import subprocess
import sys
import urllib.request
from pathlib import Path

zonk = Path(sys.executable).with_name("zonk")
doctor = subprocess.run([zonk, "doctor", "--camera", "none", "--data", "data"], capture_output=True, text=True)
assert "OK reader" in doctor.stdout, doctor

with subprocess.Popen([zonk, "demo"], stdout=subprocess.PIPE, text=True) as demo:
    try:
        url = re.match(r"http://127\.0\.0\.1:\d+", demo.stdout.readline())[0]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for path in ("/", "/ui/static/main.js", "/ui/demo/demo.js", "/ui/state"):
            assert direct.open(url + path, timeout=60).read(), path
    finally:
        demo.terminate()
print("The installed table reads dice and serves its page.")
