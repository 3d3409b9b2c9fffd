//! What a call gives back.

use std::ffi::{CString, c_char, c_void};

use llspv::ErrorKind;

use crate::wording::OptionNames;

/// How a call ended. Later versions may add kinds of failure.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub enum Status {
    #[default]
    Success = 0,
    /// The input breaks the rules of its format.
    Invalid = 1,
    /// The input is sound, but the output cannot express it, at least not with these options.
    Unsupported = 2,
    /// The input is past one of llspv's limits.
    Limit = 3,
    /// llspv broke one of its own rules.
    Bug = 4,
}

/// A constant that `llspv_options_specialize` can set.
#[repr(C)]
pub struct SpecConstant {
    pub id: u32,
    /// In bytes.
    pub size: usize,
}

/// The output of a call, or its error. It owns all that its accessors give.
#[derive(Default)]
pub struct Outcome {
    status: Status,
    data: Vec<u8>,
    constants: Vec<SpecConstant>,
    /// Apart from `constants`, whose stride is compiled into callers.
    constant_types: Vec<CString>,
    capabilities: Vec<CString>,
    extensions: Vec<CString>,
    report: CString,
    line_and_column: (usize, usize),
}

impl Outcome {
    pub(crate) fn with_data(data: Vec<u8>) -> Self {
        Self { data, ..Self::default() }
    }

    pub(crate) fn with_constants(found: &[llspv::SpecConstant]) -> Self {
        Self {
            constants: found.iter().map(|it| SpecConstant { id: it.id(), size: it.size() }).collect(),
            constant_types: c_strings(found.iter().map(llspv::SpecConstant::type_name)),
            ..Self::default()
        }
    }

    pub(crate) fn with_description(description: llspv::Description) -> Self {
        let (capabilities, extensions) =
            (c_strings(description.capabilities), c_strings(description.extensions));
        Self { capabilities, extensions, ..Self::default() }
    }

    pub(crate) fn failed(status: Status, report: &str) -> Self {
        Self { status, report: CString::new(report).unwrap_or_default(), ..Self::default() }
    }
}

fn c_strings(names: impl IntoIterator<Item = String>) -> Vec<CString> {
    names.into_iter().map(|name| CString::new(name).unwrap_or_default()).collect()
}

fn name_at(names: &[CString], index: usize) -> *const c_char {
    names.get(index).map_or(std::ptr::null(), |name| name.as_ptr())
}

impl From<&llspv::Error> for Outcome {
    fn from(error: &llspv::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Invalid => Status::Invalid,
            ErrorKind::Unsupported => Status::Unsupported,
            ErrorKind::Limit => Status::Limit,
            _ => Status::Bug,
        };
        let line_and_column = error.line_and_column().unwrap_or_default();
        Self { line_and_column, ..Self::failed(status, &error.report_in(&OptionNames, "<input>", false)) }
    }
}

/// How the call ended.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_result_status(result: &Outcome) -> Status {
    result.status
}

/// The output, with its length in bytes in `size`. After a failure it is empty. Text has no terminator.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_result_data(result: &Outcome, size: &mut usize) -> *const c_void {
    *size = result.data.len();
    result.data.as_ptr().cast()
}

/// What `llspv_list_spec_constants` found, with their number in `count`.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_result_spec_constants(result: &Outcome, count: &mut usize) -> *const SpecConstant {
    *count = result.constants.len();
    result.constants.as_ptr()
}

/// The type of the constant at `index` in that list, such as "i32" or "f64"; a boolean is "i1". NULL past the list's end.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_result_spec_constant_type(result: &Outcome, index: usize) -> *const c_char {
    name_at(&result.constant_types, index)
}

/// The capability at `index` of those that `llspv_describe` found, such as "Kernel". NULL past the last.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_result_capability(result: &Outcome, index: usize) -> *const c_char {
    name_at(&result.capabilities, index)
}

/// The extension at `index` of those that `llspv_describe` found. NULL past the last.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_result_extension(result: &Outcome, index: usize) -> *const c_char {
    name_at(&result.extensions, index)
}

/// The report of a failure, for a person to read, in UTF-8. After a success it is empty.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_result_report(result: &Outcome) -> *const c_char {
    result.report.as_ptr()
}

/// The line and column of a failure in text input, each from 1; otherwise both are 0.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_result_place(result: &Outcome, line: &mut usize, column: &mut usize) {
    (*line, *column) = result.line_and_column;
}

/// Frees a result. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_result_free(result: Option<Box<Outcome>>) {
    drop(result);
}
