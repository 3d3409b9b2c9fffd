//! Drops the execution modes and decorations that only advise, where the profile lacks them.
//!
//! ```text
//! @k() mode(LocalSize 8 1 1) mode(MaxWorkDimINTEL 1)          @k() mode(LocalSize 8 1 1)
//!   %q = fdiv %x, %y decorate(FPMaxErrorDecorationINTEL …)      %q = fdiv %x, %y
//! ```
//!
//! A program is right without them, so they are never a reason to refuse it, nor to use an extension of last resort.

use llspv_grammar::{Decoration, ExecutionMode, Extension, FunctionParameterAttribute, OperandKind, Profile};
use llspv_ir::{Body, Builder, Decorated, Edit, Inst, Kinds, Literal, Module, Op, Result, Value};

use crate::concerned::change_bodies;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass {
    name: "advice",
    needs: Invariants::ADVICE_FORMS_CHOSEN,
    leaves: Invariants::NO_UNSUPPORTED_ADVICE,
    run,
};

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let profile = &session.profile;
    for id in module.globals.ids() {
        module.globals[id].decorations.retain(|it| keeps_decoration(profile, it));
    }
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        function.modes.retain(|mode| keeps_mode(profile, mode.kind));
        function.decorations.retain(|it| keeps_decoration(profile, it));
        function.param_decorations.retain(|(_, it)| keeps_decoration(profile, it));
    }
    module.spirv.member_decorations.retain(|(_, _, it)| keeps_decoration(profile, it));
    let has_one = |_: &Module, body: &Body| body.all_decorations().any(|it| !keeps_decoration(profile, it));
    change_bodies(module, has_one, |module, body| drop_in_body(module, body, profile))
}

fn keeps_mode(profile: &Profile, kind: ExecutionMode) -> bool {
    use ExecutionMode::*;
    match kind {
        LocalSizeHint
        | MaxWorkgroupSizeINTEL
        | MaxWorkDimINTEL
        | NoGlobalOffsetINTEL
        | NumSIMDWorkitemsINTEL
        | SchedulerTargetFmaxMhzINTEL
        | MaximumRegistersINTEL
        | MaximumRegistersIdINTEL
        | FPFastMathDefault
        | NamedMaximumRegistersINTEL => profile.supports_enumerant(OperandKind::ExecutionMode, kind as u32),
        _ => true,
    }
}

fn keeps_decoration(profile: &Profile, Decorated { kind, operands }: &Decorated) -> bool {
    const RUNTIME_ALIGNED: Literal = Literal::Word(FunctionParameterAttribute::RuntimeAlignedINTEL as u32);
    match kind {
        _ if is_cache_control(*kind) => profile.allows(Extension::IntelCacheControls),
        Decoration::FPMaxErrorDecorationINTEL => profile.allows(Extension::IntelFpMaxError),
        Decoration::FuncParamAttr if operands[..] == [RUNTIME_ALIGNED] => {
            profile.allows(Extension::IntelRuntimeAligned)
        }
        // All but the first are for FPGAs.
        Decoration::UserSemantic
        | Decoration::DraftInitModeINTEL
        | Decoration::ImplementInCSRINTEL
        | Decoration::InitModeALTERA
        | Decoration::ImplementInRegisterMapALTERA => {
            profile.supports_enumerant(OperandKind::Decoration, *kind as u32)
        }
        _ => true,
    }
}

fn is_cache_control(kind: Decoration) -> bool {
    matches!(kind, Decoration::CacheControlLoadINTEL | Decoration::CacheControlStoreINTEL)
}

fn drop_in_body(module: &Module, body: &mut Body, profile: &Profile) -> Result<()> {
    // A cache control for one access is put on a copy of the pointer, which has no other purpose.
    if body.all_decorations().any(|it| is_cache_control(it.kind)) {
        let loses_all = |body: &Body, inst| {
            let decorations = body.decorations(inst);
            decorations.iter().any(|it| is_cache_control(it.kind))
                && !decorations.iter().any(|it| keeps_decoration(profile, it))
        };
        body.rewrite_where(module, Kinds::MEMORY, loses_all, |b, inst| {
            Ok(copied_pointer(b, inst).map_or(Edit::Keep, Edit::Replace))
        })?;
    }
    body.retain_decorations(|it| keeps_decoration(profile, it));
    Ok(())
}

/// The pointer to which a `getelementptr` adds zero.
fn copied_pointer(b: &Builder, inst: Inst) -> Option<Value> {
    match (b.body[inst].op, b.body.operands(inst)) {
        (Op::Gep { .. }, &[pointer, index]) if b.as_int(index) == Some(0) => Some(pointer),
        _ => None,
    }
}
