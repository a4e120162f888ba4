"""Runs host-side programs in forks of a Python that has started and compiled them once, which is most of their cost."""

import atexit
import functools
import json
import subprocess
import sys
import tempfile
import threading

_SERVER = """
import base64, concurrent.futures.thread, ctypes, functools, hashlib, importlib.util, json, os, pathlib, re
import shlex, shutil, signal, socket, subprocess, sys, tempfile, traceback, typing, zlib
compiled = functools.lru_cache(None)(compile)
for line in iter(sys.stdin.readline, ""):
    program, environment, output = json.loads(line)
    for packed in re.findall(r'sources = unpack."(.*?)"', program):
        for name, source in json.loads(zlib.decompress(base64.b64decode(packed))).items():
            compiled(source, name, "exec")
    child = os.fork()
    if child == 0:
        try:
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(os.open(output, os.O_WRONLY), 1)
            os.environ.clear()
            os.environ.update(environment)
            exec(program, {"compile": compiled})
            sys.stdout.flush()
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    print(os.waitpid(child, 0)[1], flush=True)
"""
_TURN = threading.Lock()


@functools.cache
def _server(python):
    server = subprocess.Popen([python, "-BS", "-c", _SERVER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(server.communicate)
    return server


def run_warm(program, environment, python=sys.executable):
    """What the program printed."""
    with _TURN, tempfile.NamedTemporaryFile("r", encoding="utf-8") as output:
        server = _server(python)
        print(json.dumps([program, dict(environment), output.name]), file=server.stdin, flush=True)
        assert server.stdout.readline() == "0\n"
        return output.read()
