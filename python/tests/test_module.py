"""Tests of the installed module. scripts/test-python runs them."""

import ast
import pickle
import re
import sys
import threading
from pathlib import Path

import llspv
import pytest

SQUARES = (Path(__file__).parents[2] / "examples/squares.ll").read_bytes()
ANSWER = b"""
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
define i32 @answer() {
  %tens = call i32 @_Z20__spirv_SpecConstantii(i32 7, i32 1)
  %units = call i32 @_Z20__spirv_SpecConstantii(i32 8, i32 2)
  %sum = add i32 %tens, %units
  ret i32 %sum
}"""
UNKNOWN_INTRINSIC = b"""target triple = "spir64"
declare void @llvm.genx.wait()
define void @idle() {
  call void @llvm.genx.wait()
  ret void
}"""
DOUBLES = b'target triple = "spir64" define double @zero() { ret double 0.0 }'


def test_a_module_goes_there_and_back():
    spirv = llspv.to_spirv(bytearray(SQUARES))
    assert spirv[:4] == b"\x03\x02\x23\x07"
    assert llspv.to_llvm(spirv)[:4] == b"BC\xc0\xde"
    assert b"@test(ptr addrspace(1)" in llspv.to_llvm(spirv, format="text")
    assert b"@test(i32 addrspace(1)*" in llspv.to_llvm(spirv, format="text", llvm_version=15)


def test_a_list_adds_up_and_none_is_the_default():
    spirv = llspv.to_spirv(ANSWER, triple="spirv64", device=None)
    assert b"add i32 40, 3" in llspv.to_llvm(spirv, format="text", spec_const=["7:i32:40", "8:i32:3"])


def test_a_switch_is_a_bool():
    spirv = llspv.to_spirv(ANSWER, triple="spirv64")
    assert b"__spirv_SpecConstant" in llspv.to_llvm(spirv, format="text", keep_spec_const=True)
    assert b"__spirv_SpecConstant" not in llspv.to_llvm(spirv, format="text", keep_spec_const=False)


@pytest.mark.parametrize("allowed", [True, "llvm.genx.", ["llvm.other.", "llvm.genx."]])
def test_an_option_whose_value_may_be_left_out_is_on(allowed):
    assert b"llvm.genx.wait" in llspv.to_spirv(UNKNOWN_INTRINSIC, spirv_allow_unknown_intrinsics=allowed)


@pytest.mark.parametrize("allowed", [False, None, [], "llvm.other."])
def test_an_error_has_its_place_and_hint(allowed):
    with pytest.raises(llspv.Error) as raised:
        llspv.to_spirv(UNKNOWN_INTRINSIC, spirv_allow_unknown_intrinsics=allowed)
    # A pool of processes sends its errors back this way.
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.kind, error.function, error.line, error.column) == ("unsupported", "idle", 4, 3)
    assert "llvm.genx.wait" in error.message
    assert "pass spirv_allow_unknown_intrinsics" in error.hint
    assert all(part in str(error) for part in (error.message, "<input>:4:3", error.hint))


def test_input_of_the_other_kind_names_the_other_function():
    with pytest.raises(llspv.Error, match="llspv.to_spirv") as raised:
        llspv.to_llvm(SQUARES)
    assert (raised.value.kind, raised.value.function) == ("invalid", None)


@pytest.mark.parametrize(
    ("options", "exception", "words"),
    [
        ({"colour": "red"}, TypeError, "colour"),
        ({"spirv_max_version": 1.2}, TypeError, "spirv_max_version.*float"),
        ({"spirv_max_version": "9"}, ValueError, "spirv_max_version.*1.6"),
        ({"jobs": 0}, ValueError, "jobs"),
        ({"device": Path("no-such-profile.toml")}, ValueError, "no-such-profile.toml"),
    ],
)
def test_a_bad_option_is_named(options, exception, words):
    with pytest.raises(exception, match=words):
        llspv.to_spirv(SQUARES, **options)


def test_check_holds_a_module_against_a_device():
    spirv = llspv.to_spirv(DOUBLES)
    assert llspv.check(spirv) is None
    assert llspv.check(spirv, device="pocl") is None
    with pytest.raises(llspv.Error, match="the device lacks doubles"):
        llspv.check(spirv, device="opencl1.2")


def test_check_reports_every_fault_in_enqueue_operands():
    text = llspv.to_spirv(SQUARES, format="text")
    assert llspv.check(text) is None
    queue_and_flags_swapped = re.sub(rb"(OpEnqueueKernel \S+) (\S+) (\S+)", rb"\1 \3 \2", text)
    with pytest.raises(llspv.Error, match="(?s)Queue.*Flags"):
        llspv.check(queue_and_flags_swapped)


@pytest.mark.parametrize("function", [llspv.to_spirv, llspv.to_llvm, llspv.check])
def test_other_threads_run_meanwhile(function):
    data = SQUARES if function is llspv.to_spirv else llspv.to_spirv(SQUARES)
    may_run, has_run = threading.Event(), threading.Event()
    interval = sys.getswitchinterval()
    # The other thread now gets the GIL only if this one gives it up.
    sys.setswitchinterval(1000)
    try:
        threading.Thread(target=lambda: may_run.wait() and has_run.set()).start()
        may_run.set()
        for _ in range(10_000):
            function(data)
            if has_run.is_set():
                break
        assert has_run.is_set()
    finally:
        sys.setswitchinterval(interval)


def test_the_stub_has_a_type_for_each_option():
    stub = ast.parse(Path(llspv.__file__).with_name("_native.pyi").read_text())
    typed = [field.target.id for group in stub.body if isinstance(group, ast.ClassDef) for field in group.body]
    assert sorted(typed) == sorted(llspv._native.KEYWORDS)
