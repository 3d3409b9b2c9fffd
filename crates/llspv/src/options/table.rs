//! Every option, declared once. A row here is all that the program and the C library need to take a new one; a test
//! then asks for its line in `docs/command-line.md`.

use super::ValueKind::{OneOf, Optional, Required};
use super::{Contraction, Declaration, ParseError};
use crate::Device;

const GENERAL: &str = "Options";
const SPIRV: &str = "SPIR-V";
const FROM_LLVM: &str = "From LLVM IR";
const TO_LLVM: &str = "To LLVM IR";

pub(super) const TABLE: &[Declaration] = &[
    Declaration::with_value(
        "jobs",
        Required { placeholder: "N" },
        GENERAL,
        "Threads to use; never changes the output [default: all cores for large input]",
        |options, text| {
            let jobs = text.parse().map_err(|_| ParseError("expected a number from 1".to_owned()))?;
            (options.to_spirv.jobs, options.to_llvm.jobs) = (Some(jobs), Some(jobs));
            Ok(())
        },
    ),
    Declaration::with_value(
        "device",
        Required { placeholder: "NAME|FILE" },
        SPIRV,
        "The driver to write for: intel-cpu, intel-gpu, pocl, rusticl, opencl1.2 to opencl3.1, or a profile file",
        |options, text| {
            options.to_spirv.device = Some(Device::find(text)?);
            Ok(())
        },
    ),
    Declaration::with_value(
        "only-kernels",
        Optional { placeholder: "NAMES", implied: "" },
        SPIRV,
        "Keep only what these kernels, or all, reach; an import that remains is an error",
        |options, text| {
            let names = text.split(',').filter(|name| !name.is_empty());
            options.to_spirv = std::mem::take(&mut options.to_spirv).only_kernels(names);
            Ok(())
        },
    ),
    Declaration::switch(
        "for-layer",
        SPIRV,
        "Write what the OpenCL layer would give the device, with enqueue, variables and constructors lowered",
        |options, on| options.to_spirv.for_layer = on,
    ),
    Declaration::switch("strip-debug", SPIRV, "Write no debug information", |options, on| {
        options.to_spirv.strip_debug = on
    }),
    Declaration::switch(
        "freeze-spec-const",
        SPIRV,
        "Replace the specialisation constants of SPIR-V input that get no value with their defaults",
        |options, on| options.to_spirv.freeze_spec_constants = on,
    ),
    Declaration::with_value(
        "spirv-max-version",
        Required { placeholder: "VERSION" },
        SPIRV,
        "The newest SPIR-V version to allow, 1.0 to 1.6",
        |options, text| {
            options.to_spirv.max_version = Some(text.parse()?);
            options.to_llvm.max_version = text.parse()?;
            Ok(())
        },
    ),
    Declaration::with_value(
        "spirv-ext",
        Required { placeholder: "LIST" },
        SPIRV,
        "Extensions to allow: +NAME, -NAME, +all, -all [default: none to write, all to read]",
        |options, text| {
            options.to_spirv.extensions = options.to_spirv.extensions.with(text)?;
            options.to_llvm.extensions = options.to_llvm.extensions.with(text)?;
            Ok(())
        },
    ),
    Declaration::switch("spirv-text", SPIRV, "Write SPIR-V in the `.spt` text form", |options, on| {
        options.wants_spt = on
    }),
    Declaration::switch("spirv-tools-dis", SPIRV, "Write SPIR-V as `.spvasm` text", |options, on| {
        options.wants_assembly = on
    }),
    Declaration::switch(
        "spirv-preserve-auxdata",
        SPIRV,
        "Keep attributes and metadata, as NonSemantic.AuxData",
        |options, on| (options.to_spirv.preserve_aux_data, options.to_llvm.preserve_aux_data) = (on, on),
    ),
    Declaration::with_value(
        "triple",
        Required { placeholder: "TRIPLE" },
        FROM_LLVM,
        "The target of a module that names none: spirv32 or spirv64",
        |options, text| {
            options.to_spirv.triple = Some(text.parse()?);
            Ok(())
        },
    )
    .also_named("mtriple"),
    Declaration::with_value(
        "address-spaces",
        Required { placeholder: "LIST" },
        FROM_LLVM,
        "The input's numbers for address spaces, as in generic=0,private=4",
        |options, text| {
            options.to_spirv.address_spaces = text.parse()?;
            Ok(())
        },
    ),
    Declaration::with_value(
        "enqueue-operands",
        OneOf { placeholder: "FORM", words: &["pointer", "spec"] },
        FROM_LLVM,
        "Whether OpEnqueueKernel takes pointers, as drivers expect, or values [default: pointer]",
        |options, text| {
            options.to_spirv.enqueue_operands_by_value = text == "spec";
            Ok(())
        },
    ),
    Declaration::with_value(
        "spirv-allow-unknown-intrinsics",
        Optional { placeholder: "PREFIXES", implied: "llvm." },
        FROM_LLVM,
        "Import unknown intrinsics, or those with these prefixes",
        |options, text| {
            options.to_spirv.unknown_intrinsics.extend(text.split(',').map(str::to_owned));
            Ok(())
        },
    ),
    Declaration::with_value(
        "spirv-debug-info-version",
        Required { placeholder: "FORM" },
        FROM_LLVM,
        "The form of debug information: legacy, ocl-100, nonsemantic-shader-100 or \
         nonsemantic-shader-200 [default: ocl-100]",
        |options, text| {
            options.to_spirv.debug_info_version = Some(text.parse()?);
            Ok(())
        },
    ),
    Declaration::switch(
        "spirv-allow-extra-diexpressions",
        FROM_LLVM,
        "Let debug expressions use operations that only llvm-spirv and llspv read",
        |options, on| options.to_spirv.extra_debug_expressions = on,
    ),
    Declaration::switch(
        "spirv-replace-fmuladd-with-ocl-mad",
        FROM_LLVM,
        "Write llvm.fmuladd as OpenCL's mad [default: true]",
        |options, on| options.to_spirv.fmuladd_as_mad = on,
    ),
    Declaration::with_value(
        "spirv-fp-contract",
        OneOf { placeholder: "MODE", words: &["on", "off", "fast"] },
        FROM_LLVM,
        "Whether kernels may fuse a product and a sum: as the IR says, never, or always [default: on]",
        |options, text| {
            options.to_spirv.contraction = match text {
                "off" => Contraction::Off,
                "fast" => Contraction::Fast,
                _ => Contraction::On,
            };
            Ok(())
        },
    ),
    Declaration::switch(
        "spirv-mem2reg",
        FROM_LLVM,
        "Turn each variable that is only loaded and stored into values",
        |options, on| options.to_spirv.promote_variables = on,
    ),
    Declaration::switch(
        "preserve-ocl-kernel-arg-type-metadata-through-string",
        FROM_LLVM,
        "Keep the source names of kernel argument types in strings",
        |options, on| options.to_spirv.kernel_arg_types_as_strings = on,
    ),
    Declaration::switch(
        "spirv-lower-const-expr",
        FROM_LLVM,
        "Has no effect: constant expressions are always lowered as SPIR-V needs",
        |_, _| {},
    )
    .rare(),
    Declaration::with_value(
        "spirv-ext-inst",
        OneOf { placeholder: "SET", words: &["none", "OpenCL.std"] },
        FROM_LLVM,
        "Has no effect: an intrinsic always becomes the OpenCL.std instruction that means the same",
        |_, _| Ok(()),
    )
    .rare(),
    Declaration::with_value(
        "llvm-version",
        Required { placeholder: "N" },
        TO_LLVM,
        "The LLVM release to write for, 14 to 23 [default: N for a program named llvm-spirv-N, else 17]",
        |options, text| {
            options.to_llvm.llvm_version = text.parse()?;
            Ok(())
        },
    ),
    Declaration::with_value(
        "spirv-target-env",
        Required { placeholder: "ENV" },
        TO_LLVM,
        "The names to give builtins: CL1.2, CL2.0, SPV-IR or SPIR2.0 [default: CL1.2]",
        |options, text| {
            options.to_llvm.environment = text.parse()?;
            Ok(())
        },
    ),
    Declaration::with_value(
        "spec-const",
        Required { placeholder: "LIST" },
        TO_LLVM,
        "Values for specialisation constants, as in \"7:i32:5 2:f32:0.5\"",
        |options, text| {
            for value in text.split_whitespace() {
                options.specialize(value.parse()?);
            }
            Ok(())
        },
    ),
    Declaration::switch(
        "keep-spec-const",
        TO_LLVM,
        "Keep the other specialisation constants, as calls of __spirv_SpecConstant",
        |options, on| options.to_llvm.keep_spec_constants = on,
    ),
    Declaration::switch(
        "spirv-gen-kernel-arg-name-md",
        TO_LLVM,
        "Give kernels kernel_arg_name metadata",
        |options, on| options.to_llvm.kernel_arg_names = on,
    ),
    Declaration::switch(
        "spirv-emit-function-ptr-addr-space",
        TO_LLVM,
        "Put pointers to functions in address space 9",
        |options, on| options.to_llvm.code_address_space = on,
    ),
    Declaration::with_value(
        "spirv-builtin-format",
        OneOf { placeholder: "FORM", words: &["function", "global"] },
        TO_LLVM,
        "What built-in variables become in SPV-IR [default: function]",
        |options, text| {
            options.to_llvm.builtin_variables_as_globals = text == "global";
            Ok(())
        },
    ),
];

pub(super) const FORMAT: Declaration = Declaration::with_value(
    "format",
    OneOf { placeholder: "FORM", words: &["binary", "text"] },
    GENERAL,
    "The form of the output, in either direction [default: binary]",
    |options, text| {
        options.wants_text = text == "text";
        Ok(())
    },
);
