//! What the caller chooses in each direction.

#[derive(Clone, Debug, Default)]
pub struct RecogniseOptions {
    /// Keep `kernel_arg_type` and `kernel_arg_type_qual` as `OpString`s, which [`spell`](crate::spell) reads.
    pub preserve_kernel_arg_types: bool,
    /// Leave constructors and destructors in LLVM's lists, which a linker can merge.
    /// [`recognise_constructors`](crate::recognise_constructors) must follow.
    pub keep_constructor_lists: bool,
}

#[derive(Clone, Debug)]
pub struct SpellOptions {
    pub environment: Environment,
    /// The LLVM release that the output is for. Those before 17 have no target types.
    pub llvm_release: u32,
    /// How built-in variables appear in [`Environment::SpirvFriendly`].
    pub builtin_format: BuiltinFormat,
    /// Write `kernel_arg_name`.
    pub kernel_arg_names: bool,
}

/// The set of builtins that a driver has.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Environment {
    #[default]
    OpenCl12,
    OpenCl20,
    /// OpenCL 2.0 with the mangling, handles and metadata of SPIR 2.0.
    Spir20,
    /// A `__spirv_*` function for each instruction.
    SpirvFriendly,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum BuiltinFormat {
    #[default]
    Function,
    Global,
}
