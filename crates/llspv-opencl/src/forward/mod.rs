//! Finds the declarations that are builtins, and turns each call of one into what it does.

mod accuracy;
pub(crate) mod variables;

use bstr::ByteSlice;
use llspv_ir::{
    Body, Builder, Edit, Error, FuncId, Inst, Kinds, Module, Op, Operands, Result, TiVec, Type, Value,
    ValueFlags,
};
use smallvec::SmallVec;

use crate::builtins::table::Builtin;
use crate::calls::Call;
use crate::mangle::{Demangled, demangle, is_mangled, plain_name};
use crate::{friendly, small_floats};

/// A declaration that has a builtin's name. Its types are checked later, as each call is lowered.
pub(crate) struct Callee<'m> {
    pub meaning: Meaning<'m>,
    pub demangled: Option<Demangled<'m>>,
    /// The type of the result, if that is returned through an `sret` pointer.
    pub struct_result: Option<Type>,
}

pub(crate) enum Meaning<'m> {
    /// The table's builtins with its name, each with what stands for the `*` in that.
    Table(SmallVec<[(&'static Builtin, &'m str); 2]>),
    Friendly(friendly::Name<'m>),
    SmallFloat(small_floats::Conversion),
    Accurate(accuracy::Function),
}

impl<'m> Callee<'m> {
    pub fn of(module: &'m Module, id: FuncId) -> Option<Self> {
        let function = &module.functions[id];
        if !function.is_declaration() || function.removed || function.is_defined_elsewhere {
            return None;
        }
        let symbol = module.function_name(id).as_bytes();
        let name = plain_name(symbol)?.to_str().ok()?;
        let meaning = if let Some(rest) = name.strip_prefix("__spirv_") {
            Meaning::Friendly(friendly::Name::read(rest)?)
        } else if let Some(rest) = name.strip_prefix("__builtin_spirv_") {
            Meaning::SmallFloat(small_floats::Conversion::read(rest)?)
        } else if let Some(rest) = name.strip_prefix("llvm.fpbuiltin.") {
            Meaning::Accurate(accuracy::Function::read(rest)?)
        } else if name.len() < symbol.len() {
            Meaning::builtins(name)?
        } else {
            // LLVM tells two declarations of one name apart by a suffix such as `.1`.
            let name =
                name.split('.').next().filter(|&name| !is_mangled(name) || name == "get_default_queue")?;
            Meaning::builtins(name)?
        };
        let first = module.attributes(function.attributes).param(0);
        // A typed pointer says what it points to, whatever type its attribute names.
        let typed = module.types.parts(function.ty()).nth(1).filter(|_| module.typed_pointers);
        let pointee = typed.map_or(first.pointee, |ty| module.types.pointee(ty));
        let struct_result =
            pointee.filter(|&ty| first.flags.contains(ValueFlags::STRUCT_RETURN) && module.has_size(ty));
        Some(Self { meaning, demangled: demangle(symbol), struct_result })
    }

    fn lower(&self, call: &mut Call) -> Option<Value> {
        match &self.meaning {
            Meaning::Table(builtins) => {
                builtins.iter().find_map(|(builtin, infix)| builtin.lower(call, infix))
            }
            Meaning::Friendly(name) => name.lower(call),
            Meaning::SmallFloat(conversion) => conversion.lower(call),
            Meaning::Accurate(function) => function.lower(call),
        }
    }
}

impl<'m> Meaning<'m> {
    fn builtins(name: &'m str) -> Option<Self> {
        let builtins: SmallVec<_> = Builtin::with_name(name).collect();
        (!builtins.is_empty()).then_some(Self::Table(builtins))
    }
}

pub(crate) fn calls(module: &mut Module) -> Result<()> {
    module.with_bodies(|module, bodies| {
        let callees: Callees =
            module.functions.ids().map(|id| Callee::of(module, id).map(Box::new)).collect();
        if callees.iter().all(Option::is_none) {
            return Ok(());
        }
        let work = |(): &mut (), (id, body)| {
            lower_body(module, body, &callees).map_err(|error| module.blame(id, error))
        };
        llspv_ir::parallel::map(bodies, || (), work).map(drop)
    })
}

/// LLVM allows no such definition, and no driver that is built on it could read one back.
pub(crate) fn refuse_defined_intrinsics(module: &Module) -> Result<()> {
    let keeps_name =
        |&id: &FuncId| module.functions[id].is_kernel() || !module.functions[id].linkage.is_local();
    let mut defined = module.bodies().map(|(id, _)| id).filter(keeps_name);
    defined.find(|&id| module.function_name(id).starts_with(b"llvm.")).map_or(Ok(()), |id| {
        Err(module
            .blame(id, Error::invalid("only an intrinsic's name may start with `llvm.`, and it has no body")))
    })
}

type Callees<'m> = TiVec<FuncId, Option<Box<Callee<'m>>>>;

fn lower_body(module: &Module, body: &mut Body, callees: &Callees) -> Result<()> {
    let builtin = |body: &Body, inst: Inst| {
        body.callee(module, inst).and_then(|id| Some((id, callees.get(id)?.as_deref()?)))
    };
    body.rewrite_where(
        module,
        Kinds::CALL,
        |body, inst| builtin(body, inst).is_some(),
        |b, inst| {
            let Some((id, callee)) = builtin(b.body, inst) else { return Ok(Edit::Keep) };
            let first_new = b.body.inst_count();
            match lower(b, inst, callee) {
                Some(edit) => Ok(b.in_place(inst, edit, first_new)),
                None => keep_as_import(b, inst, id, callee),
            }
        },
    )
}

/// `None` if the call does not have the builtin's types.
fn lower(b: &mut Builder, inst: Inst, callee: &Callee) -> Option<Edit> {
    let (operands, returned) = (b.operands(inst), b.body[inst].ty);
    let (ty, result_at, args) = match (callee.struct_result, &operands[1..]) {
        (Some(ty), &[pointer, ref args @ ..]) if b.is_pointer(pointer) && returned == Type::VOID => {
            (ty, Some(pointer), args)
        }
        (_, args) => (returned, None, args),
    };
    let (ty, args) = match callee.meaning {
        Meaning::Friendly(_) => (
            if result_at.is_some() && wraps_half(b.module, ty) { Type::HALF } else { ty },
            &load_wrapped_halves(b, inst, args)[..],
        ),
        _ => (ty, args),
    };
    let (params, result) =
        callee.demangled.as_ref().map_or((&[][..], None), |name| (&name.params, name.result));
    let value = callee.lower(&mut Call { b, inst, ty, args, params, result })?;
    if let Some(pointer) = result_at {
        b.store_aligned(pointer, value);
    }
    Some(Edit::replace_or_remove(returned, value))
}

/// SYCL's `half` is a class, and some of its headers pass that by `byval` and `sret` where the instruction has the number.
fn wraps_half(module: &Module, ty: Type) -> bool {
    module.types.as_struct(ty).is_some_and(|made| made.members() == [Type::HALF])
}

/// `args` are the call's last.
fn load_wrapped_halves(b: &mut Builder, call: Inst, args: &[Value]) -> Operands {
    let (module, first) = (b.module, b.body.operands(call).len() - 1 - args.len());
    let Op::Call { attributes, .. } = b.body[call].op else { return args.into() };
    let load = |(index, &argument): (usize, &Value)| {
        let passing = module.attributes(attributes).param(first + index);
        let is_wrapped = passing.flags.contains(ValueFlags::BY_VALUE)
            && passing.pointee.is_some_and(|it| wraps_half(module, it));
        if is_wrapped && b.is_pointer(argument) { b.load_aligned(Type::HALF, argument) } else { argument }
    };
    args.iter().enumerate().map(load).collect()
}

/// Leaves a call whose types are not the builtin's as a call of an import.
///
/// Handle recovery retyped the arguments and the result, but not the declaration, since it expected the call to become an
/// operation. So the handles are cast back to what the declaration says.
fn keep_as_import(b: &mut Builder, inst: Inst, callee: FuncId, builtin: &Callee) -> Result<Edit> {
    if let Meaning::Friendly(name) = builtin.meaning {
        name.check_matrices(b, inst)?;
    }
    let (module, ty) = (b.module, b.body[inst].ty);
    let signature = module.signature(callee);
    let was_recovered = |now: Type, declared: Type| {
        now != declared && now.is_handle() && module.types.casts_with_handles(declared)
    };
    let mut operands: Operands = b.operands(inst);
    for (argument, &declared) in operands[1..].iter_mut().zip(&signature.params) {
        if was_recovered(b.type_of(*argument), declared) {
            *argument = b.bitcast(*argument, declared);
        }
    }
    b.body.set_operands(inst, &operands);
    if !was_recovered(ty, signature.result) {
        return Ok(Edit::Keep);
    }
    let result = b.call(callee, &operands[1..]);
    Ok(Edit::Replace(b.bitcast(result, ty)))
}
