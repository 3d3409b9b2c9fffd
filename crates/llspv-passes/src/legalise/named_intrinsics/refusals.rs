//! The target-independent intrinsics that are not lowered, and why. docs/intrinsics.md has the same list.

use llspv_ir::{Error, Remedy};

/// Each reason, with how the names that it applies to start.
const REASONS: &[(&str, &[&str])] = &[
    (
        "a kernel always rounds to nearest, and cannot change its floating-point environment",
        &["set.rounding", "set.fpenv", "set.fpmode"],
    ),
    ("an OpenCL device need not have a clock", &["readcyclecounter", "readsteadycounter"]),
    ("SPIR-V has no variadic functions", &["va_"]),
    (
        "a kernel cannot see its stack frame or the address of its code",
        &[
            "addressofreturnaddress",
            "sponentry",
            "stackaddress",
            "stackguard",
            "stackprotector",
            "localaddress",
            "localescape",
            "localrecover",
            "call.preallocated.",
        ],
    ),
    (
        "a kernel cannot name a register",
        &[
            "read_register",
            "read_volatile_register",
            "write_register",
            "write_volatile_register",
            "thread.pointer",
        ],
    ),
    (
        "a kernel cannot make code, or jump other than to a block or a function",
        &["init.trampoline", "adjust.trampoline", "icall.branch.funnel", "callbr."],
    ),
    ("SPIR-V has no exceptions", &["eh.", "seh."]),
    ("SPIR-V has no signed pointers", &["ptrauth.", "protected.field.ptr"]),
    (
        "it needs a run-time library that no device has",
        &[
            "gcread",
            "gcroot",
            "gcwrite",
            "experimental.gc.",
            "experimental.deoptimize",
            "experimental.guard",
            "experimental.patchpoint",
            "experimental.stackmap",
            "objc.",
            "swift.",
            "asan.",
            "hwasan.",
        ],
    ),
    (
        "one of LLVM's own passes must replace it first",
        &["coro.", "type.test", "type.checked.load", "alloc.token.id"],
    ),
    ("it needs a processor's own support for loops", &["loop.decrement", "cond.loop"]),
];

pub fn refuse(name: &str) -> Error {
    let stem = name.strip_prefix("llvm.").unwrap_or(name);
    let known = REASONS.iter().find(|(_, starts)| starts.iter().any(|start| stem.starts_with(start)));
    let reason = known.map_or("it is another target's, or newer than LLVM 23", |&(reason, _)| reason);
    Error::unsupported(format_args!("the intrinsic `{name}` has no equivalent in SPIR-V: {reason}"))
        .with_remedy(Remedy::AllowUnknownIntrinsics)
}
