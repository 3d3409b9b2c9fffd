//! The `llspv` program.

/// A translation makes many small allocations, on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    llspv_cli::run(&Vec::from_iter(std::env::args_os()))
}
