//! Handles as pointers to opaque structs, which is how LLVM has them before release 17.

use bstr::ByteSlice;
use llspv_grammar::Opcode;
use llspv_ir::{
    AddressSpace, Attrs, Body, CastOp, Const, ConstKind, Error, Flags, FloatKind, FuncId, GlobalId, Module,
    Op, Result, Symbol, Type, TypeKind, ValueAttributes, verify_operations,
};

use super::Handle;
use crate::builtins::samplers::sampler_bits;
use crate::mangle::Param;
use crate::{Environment, SpellOptions};

/// The type that a name stands for.
#[derive(Clone, Copy)]
pub(crate) struct Named {
    pub ty: Type,
    /// Whether it is an image or a pipe whose name does not say its access, so that read-only is a guess.
    pub is_vague: bool,
}

impl Named {
    /// Reads `image2d_ro`.
    pub fn from_opencl(module: &Module, name: &str) -> Option<Self> {
        let handle = Handle::from_opencl_name(name)?;
        Some(Self {
            ty: handle.ty(module),
            is_vague: handle.access().is_some() && !name.ends_with(handle.access_suffix()),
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
        Some(Self { ty, is_vague: false })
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
fn spirv_name(module: &Module, ty: Type) -> Option<(&str, String, AddressSpace)> {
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

/// Gives a target type to each handle whose struct says all about it. Recovery sees to the others.
pub(crate) fn to_target_types(module: &mut Module) {
    replace(module, |named| !named.is_vague);
    if module.typed_pointers && module.live_globals().any(|(id, _)| constant_in(module, id).is_some()) {
        module.map_constants(|module, constant| {
            let (opcode, operands) = constant_in(module, module.as_global(module.strip_casts(constant))?)?;
            let ty = Some(module.constant(constant).ty).filter(|&ty| ty.is_handle())?;
            Some(module.expr(Op::Spirv(opcode), Flags::empty(), ty, &operands))
        });
    }
}

/// OpenCL C++ makes a constant handle by casting the address of a global that holds its three operands.
fn constant_in(module: &Module, id: GlobalId) -> Option<(Opcode, [Const; 3])> {
    let global = &module.globals[id];
    let name = module.strings[module.types.as_struct(global.ty())?.name?].strip_prefix(b"spirv.")?;
    let opcode = match name.split_str(".").next()? {
        b"ConstantSampler" => Opcode::ConstantSampler,
        b"ConstantPipeStorage" => Opcode::ConstantPipeStorage,
        _ => return None,
    };
    let [first, second, third] = [0, 1, 2].map(|index| module.element(global.initializer?, index));
    Some((opcode, [first?, second?, third?]))
}

/// The other way: only a pipe's storage needs it, since a sampler comes from a call.
fn pipe_storage_global(module: &Module, operands: &[Const], ty: Type) -> Const {
    let holder = module.types.identified_struct(module.strings.intern("spirv.ConstantPipeStorage"));
    module.types.define_struct(holder, &[Type::I32; 3], false);
    let value = module.aggregate(holder, operands);
    let id = module.add_constant_global(Symbol::EMPTY, value, AddressSpace::GLOBAL, module.align_of(holder));
    module.expr(Op::Cast(CastOp::Bitcast), Flags::empty(), ty, &[module.globals[id].address()])
}

/// Makes read-only the images and pipes of which recovery learnt nothing.
pub(crate) fn settle_vague(module: &mut Module) {
    replace(module, |named| named.is_vague);
    if module.types.ids().any(Type::is_handle) {
        drop_pointer_attributes(module);
    }
}

/// What was sound for a pointer to a struct, such as a load through it, need not be for the handle that it became.
pub(crate) fn check_uses(module: &Module) -> Result<()> {
    if !module.typed_pointers || !module.types.ids().any(Type::is_handle) {
        return Ok(());
    }
    if let Some(ty) = module.types.ids().find(|&ty| ty.is_vector() && module.types.scalar(ty).is_handle()) {
        return Err(Error::unsupported(format_args!(
            "SPIR-V has no vector of handles: `{}`",
            module.show(ty)
        )));
    }
    let has_constants =
        (0..module.constant_count()).any(|index| module.constant(index.into()).ty.is_handle());
    let check = |(): &mut (), (id, body): (FuncId, &Body)| {
        let has_operand = || has_constants && body.may_have_constant(|it| module.constant(it).ty.is_handle());
        if !body.may_have_result(Type::is_handle) && !has_operand() {
            return Ok(());
        }
        let hint = "a pointer to the struct of an OpenCL handle is the handle, and no address";
        verify_operations(module, module.signature(id).result, body, body.insts())
            .map_err(|error| module.blame(id, error.with_hint(hint)))
    };
    llspv_ir::parallel::map(module.bodies().collect(), || (), check).map(drop)
}

fn replace(module: &mut Module, wanted: impl Fn(&Named) -> bool) {
    let new = |module: &Module, ty| Named::pointed_to(module, ty).filter(&wanted).map(|named| named.ty);
    if module.typed_pointers && module.types.ids().any(|ty| new(module, ty).is_some()) {
        module.map_types(new);
    }
}

/// `nocapture` and the like mean nothing on a handle.
fn drop_pointer_attributes(module: &mut Module) {
    for id in module.functions.ids() {
        let (old, signature) = (module.functions[id].attributes, module.signature(id));
        let is_handle = |ty: &Type| ty.is_handle();
        if old != Attrs::NONE && signature.params.iter().chain([&signature.result]).any(is_handle) {
            let new = module.edit_attributes(old, |attributes| {
                let values = attributes
                    .params
                    .iter_mut()
                    .zip(&signature.params)
                    .chain([(&mut attributes.result, &signature.result)]);
                values
                    .filter(|(_, ty)| is_handle(ty))
                    .for_each(|(value, _)| *value = ValueAttributes::default());
            });
            module.functions[id].attributes = new;
        }
    }
}

/// Drivers' libraries take handles as the `llvm-spirv` of their release writes them, and a call that passes a
/// target type where its callee has a pointer is undefined.
fn first_release_with_target_type(module: &Module, ty: Type, environment: Environment) -> Option<u32> {
    match (Handle::of(module, ty), environment) {
        // A global variable cannot start with a value of a target type, as a pipe's storage must.
        (Some(Handle::PipeStorage), _) | (_, Environment::Spir20) => None,
        (Some(_), Environment::OpenCl12 | Environment::OpenCl20) => Some(22),
        (None, _) | (_, Environment::SpirvFriendly) => Some(17),
    }
}

/// Turns handles into what the release and the environment have for them.
pub(crate) fn from_target_types(module: &mut Module, options: &SpellOptions) {
    if module.types.ids().all(|ty| !ty.is_handle()) {
        return;
    }
    drop_pointer_attributes(module);
    let is_null_image = |module: &Module, constant| {
        module.is_null(constant)
            && matches!(Handle::of(module, module.constant(constant).ty), Some(Handle::Image(_)))
    };
    // LLVM's target type for an image has no zero.
    if (0..module.constant_count()).any(|index| is_null_image(module, index.into())) {
        module.map_constants(|module, it| {
            is_null_image(module, it).then(|| module.undef(module.constant(it).ty))
        });
    }
    let is_spir = options.environment == Environment::Spir20;
    let is_storage = |module: &Module, ty| Handle::of(module, ty) == Some(Handle::PipeStorage);
    let has_storage = module.types.ids().any(|ty| is_storage(module, ty));
    let stays = |module: &Module, ty| {
        first_release_with_target_type(module, ty, options.environment)
            .is_some_and(|first| options.llvm_release >= first)
    };
    if module.types.ids().all(|ty| !ty.is_handle() || stays(module, ty)) {
        return;
    }
    // SPIR 2.0 has one struct for an image of any access.
    let mut structs = rustc_hash::FxHashMap::default();
    module.map_types(|module, ty| {
        let (name, parameters, space) = spirv_name(module, ty).filter(|_| !stays(module, ty))?;
        let handle = Handle::of(module, ty).filter(|_| options.environment != Environment::SpirvFriendly);
        let opencl_name = match handle {
            Some(Handle::Sampler) if is_spir => return Some(Type::I32),
            Some(handle) if is_spir => handle.opencl_name().map(|name| format!("opencl.{name}_t")),
            _ => handle.and_then(Handle::struct_name),
        };
        let name = opencl_name.unwrap_or_else(|| {
            format!("spirv.{name}{}{parameters}", if parameters.is_empty() { "" } else { "." })
        });
        let pointee = *structs
            .entry(module.strings.intern(name))
            .or_insert_with_key(|&name| module.types.identified_struct(name));
        Some(module.types.pointer_to(pointee, space))
    });
    if is_spir || has_storage {
        module.map_constants(|module, constant| match &module.constant(constant).kind {
            ConstKind::Expr(expr) if expr.op == Op::Spirv(Opcode::ConstantPipeStorage) => {
                // The table still has each constant at its old type too.
                let ty = Some(module.constant(constant).ty).filter(|&ty| module.types.is_pointer(ty))?;
                Some(pipe_storage_global(module, &expr.operands, ty))
            }
            ConstKind::Expr(expr) if is_spir && expr.op == Op::Spirv(Opcode::ConstantSampler) => {
                sampler_bits(module, &expr.operands)
            }
            _ => None,
        });
    }
}
