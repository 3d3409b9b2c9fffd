//! With `SPV_INTEL_cache_controls`, turns the annotations in which DPC++ writes cache controls into decorations.
//!
//! ```text
//! %p = … decorate(UserSemantic "{6442:\"0,1\"}")         %p = … decorate(CacheControlLoadINTEL 0 1)
//! ```
//!
//! Each pair of braces holds a decoration's number, a cache level and a policy. Any other text stays an annotation.

use bstr::ByteSlice;
use llspv_grammar::{Decoration, OperandKind};
use llspv_ir::{Body, Decorated, Inst, Literal, Module, Result};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "cache-annotations", needs: Invariants::NONE, leaves: Invariants::ADVICE_FORMS_CHOSEN, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.supports_enumerant(OperandKind::Decoration, Decoration::CacheControlLoadINTEL as u32)
    {
        return Ok(Changed::No);
    }
    for id in module.globals.ids() {
        module.globals[id].decorations = with_controls(module, &module.globals[id].decorations);
    }
    module.for_each_body(|module, _, body| {
        if body.has_decorations() {
            rewrite_body(module, body);
        }
        Ok(())
    })?;
    Ok(Changed::Yes)
}

fn rewrite_body(module: &Module, body: &mut Body) {
    for inst in (0..body.inst_count()).map(Inst::new) {
        for decoration in with_controls(module, &body.take_decorations(inst)) {
            body.decorate(inst, decoration);
        }
    }
}

fn with_controls(module: &Module, decorations: &[Decorated]) -> Vec<Decorated> {
    decorations.iter().flat_map(|it| controls_in(module, it).unwrap_or_else(|| vec![it.clone()])).collect()
}

fn controls_in(module: &Module, annotation: &Decorated) -> Option<Vec<Decorated>> {
    let (Decoration::UserSemantic, &[Literal::String(text)]) = (annotation.kind, &annotation.operands[..])
    else {
        return None;
    };
    module.strings[text]
        .to_str()
        .ok()?
        .strip_prefix('{')?
        .strip_suffix('}')?
        .split("}{")
        .map(control)
        .collect()
}

/// Reads `6442:"0,1"`.
fn control(text: &str) -> Option<Decorated> {
    let (number, operands) = text.split_once(':')?;
    let (level, policy) = operands.trim_matches('"').split_once(',')?;
    let (kind, policy) = (Decoration::from_word(number.parse().ok()?)?, policy.parse().ok()?);
    let policies = match kind {
        Decoration::CacheControlLoadINTEL => OperandKind::LoadCacheControl,
        Decoration::CacheControlStoreINTEL => OperandKind::StoreCacheControl,
        _ => return None,
    };
    policies.enumerant(policy)?;
    Some(Decorated::new(kind, &[level.parse().ok()?, policy]))
}
