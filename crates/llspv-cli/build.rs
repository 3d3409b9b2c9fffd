//! Links the unwinder in, so that the program loads only the C library. That saves a twenty-fifth of the time for one
//! kernel.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let has = |key, value| std::env::var(key).is_ok_and(|found| found == value);
    if has("CARGO_CFG_TARGET_OS", "linux") && has("CARGO_CFG_TARGET_ENV", "gnu") {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}
