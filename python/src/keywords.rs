//! Keyword arguments. Each is one of the library's options, with underscores in place of dashes.

use llspv::{Declaration, Options, ValueKind};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList, PyString, PyTuple};

/// The one option that the library takes and does not declare.
const FORMAT: &str = "format";

pub fn keyword_for(name: &str) -> String {
    name.replace('-', "_")
}

/// Every keyword, for a test to hold the type stub against.
pub fn all() -> Vec<String> {
    Options::declarations().iter().map(|option| option.name).chain([FORMAT]).map(keyword_for).collect()
}

pub fn parse(keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Options> {
    let mut options = Options::new();
    for (keyword, value) in keywords.into_iter().flatten() {
        set(&mut options, keyword.extract()?, &value)?;
    }
    Ok(options)
}

pub fn set(options: &mut Options, keyword: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
    let declaration = Options::declarations().iter().find(|option| keyword_for(option.name) == keyword);
    let name = match declaration {
        Some(option) => option.name,
        None if keyword == FORMAT => FORMAT,
        None => return Err(PyTypeError::new_err(format!("unexpected keyword argument '{keyword}'"))),
    };
    for text in texts(declaration, keyword, value)? {
        options
            .set(name, &text)
            .map_err(|fault| PyValueError::new_err(format!("{keyword}={text:?}: {fault}")))?;
    }
    Ok(())
}

/// The values that a command line would give, one for each time that it names the option.
fn texts(option: Option<&Declaration>, keyword: &str, value: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    if value.is_none() {
        return Ok(Vec::new());
    }
    if let Some(ValueKind::Optional { implied, .. }) = option.map(|option| option.value)
        && let Ok(is_on) = value.extract::<bool>()
    {
        return Ok(Vec::from_iter(is_on.then(|| implied.to_owned())));
    }
    if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        return value.try_iter()?.map(|item| text(keyword, &item?)).collect();
    }
    Ok(vec![text(keyword, value)?])
}

fn text(keyword: &str, value: &Bound<'_, PyAny>) -> PyResult<String> {
    if value.is_instance_of::<PyString>() {
        value.extract()
    } else if value.is_instance_of::<PyInt>() {
        value.str()?.extract()
    } else if value.hasattr("__fspath__")? {
        value.call_method0("__fspath__")?.extract()
    } else {
        let found = value.get_type().name()?;
        Err(PyTypeError::new_err(format!("{keyword} cannot take a value of type {found}; give a string")))
    }
}
