//! Gives a variable that stays in memory to each function that makes a private pointer from an integer.
//!
//! Rusticl sets up private memory only if a variable is left in it after optimisation. Without any, its compiler crashes
//! on an access through such a pointer, even one that never runs, as in the branch on a tag.
//!
//! ```text
//!                                        %anchor = alloca i64
//!                                        store volatile %anchor, ptrtoint %anchor
//! %p = inttoptr %bits to ptr private     %p = inttoptr %bits to ptr private
//! ```

use llspv_grammar::Workarounds;
use llspv_ir::{Access, AddressSpace, Body, Builder, CastOp, Flags, Module, Op, Result, Type, Value};

use crate::concerned::change_bodies;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "private-memory", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.needs(Workarounds::NO_PRIVATE_POINTERS_WITHOUT_VARIABLES) {
        return Ok(Changed::No);
    }
    let makes_pointer = |module: &Module, body: &Body| {
        body.any(|inst| {
            body[inst].op == Op::Cast(CastOp::IntToPtr)
                && module.types.space(body[inst].ty) == Some(AddressSpace::PRIVATE)
        })
    };
    change_bodies(module, makes_pointer, |module, body| {
        body.at_entry(module, add_anchor);
        Ok(())
    })
}

/// A variable that holds its own address. Rusticl keeps even a volatile one in a register, unless its address is taken.
pub(super) fn add_anchor(b: &mut Builder) -> Value {
    let word = b.module.size_type();
    let align = b.module.align_of(word);
    let anchor = b.local(word, align);
    let address = b.cast(CastOp::PtrToInt, anchor, word);
    b.add(Op::Store(Access::plain(Some(align))), Flags::VOLATILE, Type::VOID, &[anchor, address]);
    anchor
}
