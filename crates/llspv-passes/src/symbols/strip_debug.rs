//! Removes debug information. Names stay, since a driver reports those of a kernel's arguments.
//!
//! ```text
//! define void @f(i32 %x) !dbg !4 {          define void @f(i32 %x) {
//!   dbg.value !5, !6, %x
//!   ret, !dbg !7                              ret
//! ```

use llspv_ir::{Module, Result};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass { name: "strip-debug", needs: Invariants::NONE, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.options.strip_debug {
        return Ok(Changed::No);
    }
    let [units, attachment] = ["llvm.dbg.cu", "dbg"].map(|name| module.strings.intern(name));
    module.named_metadata.retain(|(name, _)| *name != units);
    for id in module.functions.ids() {
        module.functions[id].attachments.retain(|it| it.kind != attachment);
    }
    for id in module.globals.ids() {
        module.globals[id].attachments.retain(|it| it.kind != attachment);
    }
    module.for_each_body(|_, _, body| {
        body.all_instructions_mut().iter_mut().for_each(|instruction| instruction.location = None);
        body.remove_unused(|body, inst| body[inst].op.is_debug());
        Ok(())
    })?;
    Ok(Changed::Yes)
}
