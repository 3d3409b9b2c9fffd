from os import PathLike
from typing import Literal, TypeAlias, TypedDict, type_check_only

from typing_extensions import Unpack

__all__ = ["KEYWORDS", "__version__", "check", "run_program", "to_llvm", "to_spirv"]
__version__: str
KEYWORDS: list[str]

_Strings: TypeAlias = str | list[str] | tuple[str, ...]
_Device: TypeAlias = str | PathLike[str]

@type_check_only
class _Options(TypedDict, total=False):
    format: Literal["binary", "text"] | None
    jobs: int | None
    spec_const: _Strings | None
    spirv_ext: _Strings | None
    spirv_max_version: str | None
    spirv_preserve_auxdata: bool | None

@type_check_only
class _ToSpirvOptions(_Options, total=False):
    address_spaces: str | None
    device: _Device | None
    enqueue_operands: Literal["pointer", "spec"] | None
    for_layer: bool | None
    freeze_spec_const: bool | None
    only_kernels: bool | _Strings | None
    preserve_ocl_kernel_arg_type_metadata_through_string: bool | None
    spirv_allow_extra_diexpressions: bool | None
    spirv_allow_unknown_intrinsics: bool | _Strings | None
    spirv_debug_info_version: Literal["legacy", "ocl-100", "nonsemantic-shader-100", "nonsemantic-shader-200"] | None
    spirv_ext_inst: Literal["none", "OpenCL.std"] | None
    spirv_fp_contract: Literal["on", "off", "fast"] | None
    spirv_lower_const_expr: bool | None
    spirv_mem2reg: bool | None
    spirv_replace_fmuladd_with_ocl_mad: bool | None
    spirv_text: bool | None
    spirv_tools_dis: bool | None
    strip_debug: bool | None
    triple: str | None

@type_check_only
class _ToLlvmOptions(_Options, total=False):
    keep_spec_const: bool | None
    llvm_version: int | None
    spirv_builtin_format: Literal["function", "global"] | None
    spirv_emit_function_ptr_addr_space: bool | None
    spirv_gen_kernel_arg_name_md: bool | None
    spirv_target_env: Literal["CL1.2", "CL2.0", "SPV-IR", "SPIR2.0"] | None

def to_spirv(data: bytes | bytearray, **options: Unpack[_ToSpirvOptions]) -> bytes: ...
def to_llvm(data: bytes | bytearray, **options: Unpack[_ToLlvmOptions]) -> bytes: ...
def check(data: bytes | bytearray, *, device: _Device | None = None) -> None: ...
def run_program(words: list[str]) -> bool: ...
