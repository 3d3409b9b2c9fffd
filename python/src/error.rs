//! Turns the library's errors into `llspv.Error`.

use llspv::{Error, ErrorKind};
use pyo3::prelude::*;

use crate::keywords::keyword_for;

struct Keywords;

impl llspv::Wording for Keywords {
    fn verb(&self) -> &str {
        "pass"
    }

    fn option(&self, name: &str) -> String {
        keyword_for(name)
    }

    fn use_to_llvm(&self) -> &str {
        "call `llspv.to_llvm` to translate it to LLVM IR"
    }

    fn use_to_spirv(&self) -> &str {
        "to translate LLVM IR to SPIR-V, call `llspv.to_spirv`"
    }

    fn check_enqueue(&self) -> &str {
        "`llspv.check`"
    }

    fn spec_constants(&self) -> &str {
        "the command `llspv --spec-const-info`"
    }
}

/// An exception with the attributes of `first`, whose text reports the `others` too.
pub fn raise(py: Python<'_>, first: &Error, others: &[Error]) -> PyErr {
    exception(py, first, others).map_or_else(|failure| failure, PyErr::from_value)
}

fn exception<'py>(py: Python<'py>, first: &Error, others: &[Error]) -> PyResult<Bound<'py, PyAny>> {
    let reports = [first].into_iter().chain(others).map(|fault| fault.report_in(&Keywords, "<input>", false));
    let report = Vec::from_iter(reports).join("\n\n");
    let kind = match first.kind() {
        ErrorKind::Invalid => "invalid",
        ErrorKind::Unsupported => "unsupported",
        ErrorKind::Limit => "limit",
        _ => "bug",
    };
    let (line, column) = first.line_and_column().unzip();

    let exception = py.import("llspv")?.call_method1("Error", (report,))?;
    exception.setattr("kind", kind)?;
    exception.setattr("message", first.message())?;
    exception.setattr("hint", first.hint_in(&Keywords))?;
    exception.setattr("function", first.function())?;
    exception.setattr("line", line)?;
    exception.setattr("column", column)?;
    Ok(exception)
}
