//! The native half of the Python package. `llspv/_native.pyi` has its types, and the comments here become docstrings.

mod error;
mod keywords;

use pyo3::prelude::*;

/// A translation makes many small allocations, on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::process::ExitCode;

    use pyo3::prelude::*;
    use pyo3::pybacked::PyBackedBytes;
    use pyo3::types::PyDict;

    use crate::{error, keywords};

    #[pymodule_init]
    fn add_constants(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("KEYWORDS", keywords::all())
    }

    /// Translates LLVM text or bitcode, of any release, to SPIR-V.
    ///
    /// The options are the program's, with underscores: `spirv_max_version="1.2"`.
    #[pyfunction]
    #[pyo3(signature = (data, **options))]
    fn to_spirv(
        py: Python<'_>,
        data: PyBackedBytes,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Vec<u8>> {
        let options = keywords::parse(options)?.to_spirv();
        py.detach(|| llspv::to_spirv(&data, &options)).map_err(|fault| error::raise(py, &fault, &[]))
    }

    /// Translates SPIR-V, in binary or as text, to LLVM IR.
    ///
    /// The options are the program's, with underscores: `llvm_version=19`. With `format="text"` the result is
    /// the bytes of a `.ll` file.
    #[pyfunction]
    #[pyo3(signature = (data, **options))]
    fn to_llvm(
        py: Python<'_>,
        data: PyBackedBytes,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Vec<u8>> {
        let options = keywords::parse(options)?.to_llvm();
        py.detach(|| llspv::to_llvm(&data, &options)).map_err(|fault| error::raise(py, &fault, &[]))
    }

    /// Raises `Error` if a SPIR-V module has a fault in its device-side enqueue operands, or needs something
    /// that `device` lacks.
    #[pyfunction]
    #[pyo3(signature = (data, *, device = None))]
    fn check(py: Python<'_>, data: PyBackedBytes, device: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        let mut options = llspv::Options::new();
        device.map_or(Ok(()), |device| keywords::set(&mut options, "device", device))?;
        let raise = |fault| error::raise(py, &fault, &[]);
        if let [first, others @ ..] = py.detach(|| llspv::check_enqueue(&data)).map_err(raise)?.faults() {
            return Err(error::raise(py, first, others));
        }
        let Some(device) = options.device() else { return Ok(()) };
        py.detach(|| llspv::check_device(&data, device)).map_err(raise)
    }

    /// Runs the `llspv` program, which takes over the process's signals and may exit. True if it succeeded.
    #[pyfunction]
    fn run_program(words: Vec<OsString>) -> bool {
        llspv_cli::run(&words) == ExitCode::SUCCESS
    }
}
