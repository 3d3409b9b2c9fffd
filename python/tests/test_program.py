"""Tests of the program that the package installs. scripts/test-python runs them."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import llspv
import pytest

PROGRAM = Path(sys.executable).with_name("llspv")
SQUARES = Path(__file__).parents[2] / "examples/squares.ll"


def run(*words, stdin=b""):
    return subprocess.run(words, input=stdin, capture_output=True, check=False)


@pytest.mark.parametrize("program", [[PROGRAM], [sys.executable, "-m", "llspv"]])
def test_it_gives_what_the_module_gives(program):
    assert run(*program, stdin=SQUARES.read_bytes()).stdout == llspv.to_spirv(SQUARES.read_bytes())


def test_the_status_says_whose_fault_it_is():
    assert run(PROGRAM, "--version").returncode == 0
    assert run(PROGRAM, stdin=b"nonsense").returncode == 1
    assert run(PROGRAM, "--no-such-option").returncode == 2


def test_a_link_names_the_release(tmp_path):
    link = tmp_path / "llvm-spirv-19"
    link.symlink_to(PROGRAM)
    assert run(link, "--version").stdout == f"llspv {llspv.__version__}\n  LLVM version 19.0.0\n".encode()


def test_a_file_name_need_not_be_utf8(tmp_path):
    output = tmp_path / os.fsdecode(b"\xff.spv")
    run(PROGRAM, SQUARES, "-o", output)
    assert output.read_bytes() == llspv.to_spirv(SQUARES.read_bytes())


def test_an_interrupt_ends_it(tmp_path):
    pipe = tmp_path / "input"
    os.mkfifo(pipe)
    # A shell starts a background job with the signal ignored, and the pipe opens once the program is reading.
    with subprocess.Popen(["env", "--default-signal=INT", PROGRAM, pipe]) as program, pipe.open("wb"):
        program.send_signal(signal.SIGINT)
        assert program.wait(timeout=20) == -signal.SIGINT
