//! Joins several inputs into one module.

use llspv_ir::parallel::with_threads;

use crate::diagnostic::{explain, printable};
use crate::pipelines::{self, front::Source};
use crate::{Error, Output, ToSpirv, input};

/// One of the inputs of [`link`].
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// What errors call it, such as the name of its file.
    pub name: &'a str,
    /// LLVM IR or SPIR-V, in any form.
    pub bytes: &'a [u8],
}

/// Joins any mix of LLVM IR and SPIR-V into one SPIR-V module, by LLVM's rules for linkage. An error says which input it
/// is in: see [`Error::input_name`].
///
/// ```
/// use llspv::{Input, ToSpirv};
///
/// let main = br#"
///     target triple = "spir64"
///     declare spir_func void @step()
///     define spir_kernel void @run() {
///       call spir_func void @step()
///       ret void
///     }"#;
/// let library = b"target triple = \"spir64\" define spir_func void @step() { ret void }";
/// let inputs = [Input { name: "main.ll", bytes: main }, Input { name: "library.ll", bytes: library }];
/// let whole_program = ToSpirv::new().only_kernels(["run"]);
/// assert!(llspv::link(&inputs, &whole_program).is_ok());
/// assert_eq!(llspv::link(&inputs[..1], &whole_program).unwrap_err().input_name(), Some("main.ll"));
/// ```
pub fn link(inputs: &[Input], options: &ToSpirv) -> Result<Output, Error> {
    let placeless = |error| explain(error, &[]);
    if inputs.is_empty() {
        return Err(placeless(llspv_ir::Error::invalid("there is nothing to link")));
    }
    let sources =
        inputs.iter().map(|it| input::source(it.bytes, true).map_err(|error| error.in_input(it.name)));
    let sources = sources.collect::<Result<Vec<Source>, _>>()?;
    let size = inputs.iter().map(|it| it.bytes.len()).sum();
    input::check_size(size)?;
    let mut ids = options.spec_values.iter().map(|value| value.0.id);
    if let Some(id) = ids.find(|&id| !sources.iter().any(|source| source.has_spec_constant(id))) {
        return Err(placeless(llspv_ir::Error::invalid(format_args!(
            "no input has the specialisation constant {id}"
        ))));
    }

    let names: Vec<String> = inputs.iter().map(|it| printable(it.name)).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let threads = input::threads_for(size, options.jobs, &options.inspection);
    let binary = with_threads(threads, || pipelines::link::run(&sources, &names, options));
    let binary = binary.map_err(|(index, error)| match index.map(|index| inputs[index]) {
        Some(input) => explain(error, input.bytes).in_input(input.name),
        None => placeless(error),
    })?;
    crate::in_format(binary, options)
}
