//! The names that stand for handles in opaque structs and in mangled names.

use bstr::ByteSlice;
use llspv_grammar::Opcode;
use llspv_ir::{AddressSpace, FloatKind, Module, Type, TypeKind};

use crate::handles::Handle;
use crate::mangle::{Base, Param};

/// The type that a name stands for.
#[derive(Clone, Copy)]
pub(crate) struct Named {
    pub ty: Type,
    /// Whether it is an image or a pipe whose name does not say its access, so that read-only is a guess.
    pub lacks_access: bool,
}

impl Named {
    /// Reads `image2d_ro`.
    pub fn from_opencl(module: &Module, name: &str) -> Option<Self> {
        let handle = Handle::from_opencl_name(name)?;
        Some(Self {
            ty: handle.ty(module),
            lacks_access: handle.access().is_some() && !name.ends_with(handle.access_suffix()),
        })
    }

    /// Reads the name of a SPIR-V type and its parameters: `Image` and `void_1_0_0_0_0_0_0`.
    pub fn from_spirv(module: &Module, name: &str, parameters: &str) -> Option<Self> {
        Opcode::from_name(&format!("Type{name}"))?;
        let ty = match Handle::from_opencl_name(parameters.trim_end_matches("_t")) {
            Some(Handle::Image(image)) if name == "SampledImage" => Handle::SampledImage(image).ty(module),
            _ => {
                let mut words = parameters.split('_').filter(|word| !word.is_empty()).peekable();
                let types = match words.next_if(|word| word.parse::<u32>().is_err()) {
                    Some(word) => vec![parameter_type(module, word)?],
                    None => Vec::new(),
                };
                let ints: Vec<u32> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
                let is_bare = ints.is_empty()
                    && matches!(name, "Image" | "SampledImage" | "Pipe" | "CooperativeMatrixKHR");
                (!is_bare).then(|| {
                    module.types.target(module.strings.intern(format!("spirv.{name}")), &types, &ints)
                })?
            }
        };
        Some(Self { ty, lacks_access: false })
    }

    /// What `ty` stands for, if it points to a struct such as `opencl.event_t` or `spirv.Pipe._1`.
    pub fn pointed_to(module: &Module, ty: Type) -> Option<Self> {
        let made = module.types.as_struct(module.types.pointee(ty)?).filter(|made| made.is_opaque())?;
        // Linking modules adds suffixes such as `.2`.
        let mut parts = module.strings[made.name?].to_str().ok()?.split('.');
        match (parts.next()?, parts.next()?) {
            ("opencl", name) => Self::from_opencl(module, name.strip_suffix("_t")?),
            ("spirv", name) => Self::from_spirv(
                module,
                name,
                parts.next().filter(|part| part.parse::<u32>().is_err()).unwrap_or(""),
            ),
            _ => None,
        }
    }
}

fn parameter_type(module: &Module, name: &str) -> Option<Type> {
    match name {
        "void" => Some(Type::VOID),
        "bfloat16" => Some(module.types.intern(TypeKind::Float(FloatKind::BFloat))),
        _ => Param::from_type_name(name)?.0.number_type(module),
    }
}

/// A target type's name without `spirv.`, its parameters as `_void_1_0`, and its pointer's address space.
pub(crate) fn spirv_name(module: &Module, ty: Type) -> Option<(&str, String, AddressSpace)> {
    let target = module.types.as_target(ty)?;
    let name = module.strings[target.name].to_str().ok()?.strip_prefix("spirv.")?;
    let types = target.types.iter().map(|&ty| format!("_{}", Param::of(module, ty, ty != Type::I32)));
    let parameters = types.chain(target.ints.iter().map(|int| format!("_{int}"))).collect();
    Some((name, parameters, Handle::of(module, ty).map_or(AddressSpace::GLOBAL, Handle::space)))
}

/// The struct that a `__spirv_*` function's mangled name has a pointer to, for a target type.
pub(crate) fn mangled_opaque(module: &Module, ty: Type) -> Option<(String, AddressSpace)> {
    let (name, parameters, space) = spirv_name(module, ty)?;
    Some((format!("__spirv_{name}{}{parameters}", if parameters.is_empty() { "" } else { "_" }), space))
}

/// Reads `ocl_image2d_ro`, `__spirv_Image__void_1_0_0_0_0_0_0` and the like.
pub(crate) fn named_handle(module: &Module, base: Base) -> Option<Named> {
    let (Base::Named(name) | Base::Opaque(name, _)) = base else { return None };
    let name = name.to_str().ok()?;
    match name.strip_prefix("__spirv_") {
        Some(rest) => {
            let (name, parameters) = rest.split_once("__").unwrap_or((rest, ""));
            Named::from_spirv(module, name, parameters)
        }
        None => Named::from_opencl(module, name.strip_prefix("ocl_")?),
    }
}
