//! Options, set by the names and values of the command line, so that a new one changes no binary interface.

use std::ffi::{CStr, CString, c_char};

use llspv::SpecValue;

/// Options for both directions.
#[derive(Clone, Default)]
pub struct Options {
    pub(crate) values: llspv::Options,
    complaint: CString,
}

impl Options {
    pub(crate) fn complain(&mut self, complaint: String) -> *const c_char {
        self.complaint = CString::new(complaint).unwrap_or_default();
        self.complaint.as_ptr()
    }
}

/// New options, with the command line's defaults. The caller frees them.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_options_new() -> Box<Options> {
    Box::default()
}

/// Sets an option as `--NAME=VALUE` does on the command line; `format` is `binary` or `text`.
/// Gives NULL, or else a complaint that lasts until the options are next set or freed.
///
/// # Safety
/// `name` and `value` are strings that end in a zero byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llspv_options_set(
    options: &mut Options,
    name: *const c_char,
    value: *const c_char,
) -> *const c_char {
    let [name, value] = [name, value].map(|text| unsafe { CStr::from_ptr(text) }.to_string_lossy());
    let Err(fault) = options.values.set(&name, &value) else { return std::ptr::null() };
    options.complain(format!("{name}={value}: {fault}"))
}

/// For SPIR-V input: gives the specialisation constant `id`, of `size` bytes, the low bytes of `bits`.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_options_specialize(options: &mut Options, id: u32, size: usize, bits: u64) {
    options.values.specialize(SpecValue::from_bits(id, size, bits));
}

/// Frees options. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_options_free(options: Option<Box<Options>>) {
    drop(options);
}
