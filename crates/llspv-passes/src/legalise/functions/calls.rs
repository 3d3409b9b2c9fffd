//! Makes each call and return match its function's signature, which [`signatures`] has made legal.
//!
//! ```text
//! call @f(i24 signext %x)     %0 = sext i24 %x to i32
//!                             call @f(i32 signext %0)
//! ```
//!
//! It also mends a call whose types differ from its callee's, which linking C code without prototypes leaves. Where
//! function pointers are allowed, such a call stays a call through a cast.

use llspv_grammar::Extension;
use llspv_ir::{
    Body, Builder, CastOp, ConstKind, Edit, Error, FuncId, Inst, Module, Op, Operands, Remedy, Result, Type,
    Value, ValueFlags,
};

use super::carriers::{carrier, pack, unpack};
use super::signatures::{self, legal_attributes};
use crate::PassOptions;
use crate::legalise::context::{Context, in_place_of};
use crate::legalise::legal::Needs;
use crate::legalise::named_intrinsics;
use crate::legalise::types::bitcasts::reinterpret;

pub fn is_legal(cx: Context, body: &Body, call: Inst) -> bool {
    let (module, Op::Call { attributes, .. }) = (cx.module, body[call].op) else { return true };
    let (callee, arguments) = (body.operands(call)[0], &body.operands(call)[1..]);
    let types = || arguments.iter().map(|&argument| body.type_of(module, argument));
    let matches_callee = match body.callee(module, call).map(|id| module.signature(id)) {
        Some(signature) => {
            let (given, wanted) = (arguments.len(), signature.params.len());
            (given == wanted || (signature.variadic && given > wanted))
                && module.types.agree(signature.result, body[call].ty)
                && types().zip(&signature.params).all(|(ty, &param)| module.types.agree(ty, param))
        }
        None => {
            callee.as_const().is_none_or(|it| !cx.constant_needs(it).contains(Needs::CONSTANT_EXPRESSIONS))
        }
    };
    matches_callee
        && types().chain([body[call].ty]).all(|ty| cx.is_legal(ty))
        && signatures::are_legal(cx, attributes)
}

/// Whether `inst` calls inline assembly or an intrinsic that stays an import. What those take and give is not ours to change.
pub fn has_fixed_signature(module: &Module, options: &PassOptions, body: &Body, inst: Inst) -> bool {
    let callee = body.operands(inst).first().filter(|_| matches!(body[inst].op, Op::Call { .. }));
    match callee.and_then(|it| it.as_const()).map(|it| &module.constant(it).kind) {
        Some(ConstKind::InlineAsm(_)) => true,
        Some(&ConstKind::Function(id)) => named_intrinsics::stays_import(module, options, id),
        _ => false,
    }
}

fn refuse_illegal_types(cx: Context, body: &Body, call: Inst) -> Result<()> {
    let arguments = body.operands(call)[1..].iter().map(|&it| body.type_of(cx.module, it));
    let Some(ty) = arguments.chain([body[call].ty]).find(|&ty| !cx.is_legal(ty)) else { return Ok(()) };
    let callee = body.callee(cx.module, call);
    let callee =
        callee.map_or("inline assembly".to_owned(), |id| format!("`{}`", cx.module.function_name(id)));
    let remedies = [
        Remedy::AllowExtensionFor(Extension::IntelVectorCompute, "vectors of any length"),
        Remedy::AllowExtensionFor(Extension::IntelArbitraryPrecisionIntegers, "any integers"),
        Remedy::AllowExtensionFor(Extension::KhrBfloat16, "`bfloat`"),
    ];
    let error = Error::unsupported(format_args!(
        "{callee} must have `{}` as it is, which needs an extension",
        cx.module.show(ty)
    ));
    Err(remedies.into_iter().fold(error, Error::with_remedy))
}

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let (module, ty, operands) = (cx.module, b.body[inst].ty, b.operands(inst));
    let Op::Call { convention, attributes } = b.body[inst].op else {
        let flags = module.attributes(cx.attributes).result.flags;
        let returned = send(cx, b, operands[0], cx.result, flags)?;
        b.body.set_operands(inst, &[returned]);
        return Ok(Edit::Keep);
    };
    if has_fixed_signature(module, cx.rules.shared.options, b.body, inst) {
        refuse_illegal_types(cx, b.body, inst)?;
    }
    let callee = b.body.callee(module, inst);
    let through_cast =
        callee.is_some_and(|id| cx.allows(Extension::IntelFunctionPointers) && differs(cx, b, inst, id));
    let callee = callee.filter(|_| !through_cast);
    let signature = callee.map(|id| module.signature(id));
    let mut params: Vec<Type> = signature.map_or(Vec::new(), |signature| signature.params.to_vec());
    if signature.is_none_or(|signature| signature.variadic) {
        for &argument in operands.iter().skip(1 + params.len()) {
            params.push(carrier(cx, b.type_of(argument))?);
        }
    }
    let result = signature.map_or_else(|| carrier(cx, ty), |signature| Ok(signature.result))?;
    let attributes = match callee {
        Some(id) => module.functions[id].attributes,
        None => legal_attributes(cx, attributes, result, &params)?,
    };
    let mut sent = Operands::from_slice(&operands[..1]);
    if through_cast {
        sent[0] = b.point_to(sent[0], module.types.function(result, &params, false));
    }
    for (index, &param) in params.iter().enumerate() {
        sent.push(match operands.get(1 + index) {
            Some(&argument) => {
                send(cx, b, argument, param, module.attributes(attributes).param(index).flags)?
            }
            None => b.undef(param),
        });
    }
    let returned = in_place_of(b, inst, Op::Call { convention, attributes }, result, &sent);
    Ok(match (ty, result) {
        (Type::VOID, _) => Edit::Remove,
        (_, Type::VOID) => Edit::Replace(b.undef(ty)),
        _ => {
            let carried = convert(b, returned, carrier(cx, ty)?)?;
            Edit::Replace(unpack(b, carried, ty))
        }
    })
}

/// Whether a call has another signature than its callee, carriers and address spaces aside.
fn differs(cx: Context, b: &Builder, call: Inst, callee: FuncId) -> bool {
    let (types, declared) = (&cx.module.types, cx.module.functions[callee].ty());
    let given =
        || [b.body[call].ty].into_iter().chain(b.body.operands(call)[1..].iter().map(|&it| b.type_of(it)));
    let fits = |(given, wanted)| {
        (types.is_pointer(given) && types.is_pointer(wanted))
            || carrier(cx, given).is_ok_and(|it| it == wanted)
    };
    !cx.module.signature(callee).variadic
        && (given().count() != types.parts(declared).count() || !given().zip(types.parts(declared)).all(fits))
}

/// Turns an argument or a returned value into one of `ty`, the type that the signature has for it.
fn send(cx: Context, b: &mut Builder, value: Value, ty: Type, flags: ValueFlags) -> Result<Value> {
    let extend = if flags.contains(ValueFlags::SIGN_EXTEND) { CastOp::SExt } else { CastOp::ZExt };
    let carried = pack(b, value, carrier(cx, b.type_of(value))?, extend);
    convert(b, carried, ty)
}

/// Reinterprets `value` as `ty`, as a CPU would if the caller and the callee disagreed on the type of a register.
fn convert(b: &mut Builder, value: Value, ty: Type) -> Result<Value> {
    let (module, from) = (b.module, b.type_of(value));
    let types = &module.types;
    let is_integer = Type::is_scalar_int;
    let is_number = |ty| types.int_bits(ty).is_some() || types.float_kind(ty).is_some();
    let is_address = |ty| types.is_pointer(ty) || is_integer(ty);
    Ok(if types.agree(from, ty) {
        value
    } else if types.is_pointer(from) && types.is_pointer(ty) {
        b.cast(CastOp::AddrSpaceCast, value, ty)
    } else if is_integer(from) && is_integer(ty) {
        b.zext_or_trunc(value, ty)
    } else if is_address(from) && is_address(ty) {
        b.cast(if is_integer(from) { CastOp::IntToPtr } else { CastOp::PtrToInt }, value, ty)
    } else if is_number(from) && is_number(ty) && module.bits_of(from) == module.bits_of(ty) {
        reinterpret(b, value, ty)
    } else if [(from, ty), (ty, from)].iter().any(|&(a, b)| a.is_handle() && is_address(b)) {
        b.bitcast(value, ty)
    } else {
        let [from, ty] = [from, ty].map(|ty| module.show(ty));
        let message =
            format!("the call does not match its callee: one has `{from}` where the other has `{ty}`");
        return Err(Error::unsupported(message)
            .with_hint("declare the function with the type that it is defined with"));
    })
}
