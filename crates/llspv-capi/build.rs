//! Gives the shared library its SONAME, which rustc leaves out.

use std::env;

/// Raise it when a program that was linked against the last release would no longer run.
const ABI_VERSION: u32 = 0;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target_is = |key, value| env::var(key).is_ok_and(|found| found == value);
    if target_is("CARGO_CFG_TARGET_FAMILY", "unix") && !target_is("CARGO_CFG_TARGET_VENDOR", "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libllspv_c.so.{ABI_VERSION}");
    }
}
