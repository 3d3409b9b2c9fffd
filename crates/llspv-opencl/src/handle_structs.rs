//! Handles as pointers to opaque structs, which is how LLVM has them before release 17.

use bstr::ByteSlice;
use llspv_grammar::Opcode;
use llspv_ir::{
    AddressSpace, Attrs, Body, CastOp, Const, ConstKind, Error, Flags, FuncId, GlobalId, Module, Op, Result,
    Symbol, Type, ValueAttributes, verify_operations,
};

use crate::handle_names::{Named, spirv_name};
use crate::handles::Handle;
use crate::handles::samplers::sampler_bits;
use crate::options::{Environment, SpellOptions};

/// Gives a target type to each handle whose struct's name says all about it. Handle recovery deals with the rest.
pub(crate) fn to_target_types(module: &mut Module) {
    replace(module, |named| !named.lacks_access);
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

/// The reverse of [`constant_in`]. Only pipe storage needs it, since a sampler is spelled as a call.
fn pipe_storage_global(module: &Module, operands: &[Const], ty: Type) -> Const {
    let holder = module.types.identified_struct(module.strings.intern("spirv.ConstantPipeStorage"));
    module.types.define_struct(holder, &[Type::I32; 3], false);
    let value = module.aggregate(holder, operands);
    let id = module.add_constant_global(Symbol::EMPTY, value, AddressSpace::GLOBAL, module.align_of(holder));
    module.expr(Op::Cast(CastOp::Bitcast), Flags::empty(), ty, &[module.globals[id].address()])
}

/// Makes read-only the images and pipes whose access neither their names nor handle recovery could tell.
pub(crate) fn default_to_read_only(module: &mut Module) {
    replace(module, |named| named.lacks_access);
    if module.types.ids().any(Type::is_handle) {
        drop_pointer_attributes(module);
    }
}

/// Refuses what was valid for a pointer to a struct but is not for the handle that it became, such as a load through it.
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
        let target = || module.types.as_target(module.constant(constant).ty);
        module.is_null(constant) && target().is_some_and(|it| module.strings[it.name] == "spirv.Image")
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
                // The constant table only grows, so it still holds this constant with its old, target type.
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
