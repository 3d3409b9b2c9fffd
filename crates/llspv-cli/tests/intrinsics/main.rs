//! Intrinsics, in bulk: every name that LLVM knows, and rounding in every mode. The values of the others are
//! checked by the files in `tests/cases/intrinsics` and by the random programs.

mod kernel;
mod names;
mod rounding;
mod small_floats;

use libtest_mimic::Arguments;
use llspv_testing::device::{self, Driver};
use llspv_testing::tools;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};

type MakeKernel = fn() -> kernel::Kernel;

fn main() {
    device::serve_if_asked();
    let mut trials = vec![
        tools::trial("each name is lowered", ["spirv-val"], names::each_is_lowered),
        tools::trial(
            "or refused with a listed reason",
            ["spirv-val"],
            names::or_refused_with_a_listed_reason,
        ),
        tools::trial("wrong operands are an error", [], names::wrong_operands_are_an_error),
    ];
    let kernels: [(&str, MakeKernel); 6] = [
        ("float", || rounding::kernel::<Single>("float", "f32")),
        ("double", || rounding::kernel::<Double>("double", "f64")),
        ("half", || rounding::kernel::<Half>("half", "f16")),
        ("bfloat", || rounding::kernel::<BFloat>("bfloat", "bf16")),
        ("from small floats", small_floats::widening),
        ("to small floats", small_floats::narrowing),
    ];
    for (name, kernel) in kernels {
        for driver in Driver::ALL {
            let name = format!("rounding {name} on {}", driver.name());
            trials.push(tools::trial(name, ["spirv-val", driver.name()], move || kernel().check(driver)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
