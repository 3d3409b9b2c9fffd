//! Removes `llvm.used` and the other `llvm.*` globals, which only LLVM reads. A variable that `llvm.used` or
//! `llvm.compiler.used` lists is marked as retained, so that it stays even if nothing uses it.
//!
//! ```text
//! @kept = internal global i32 0          @kept = internal global i32 0       ; retained
//! @llvm.used = [@kept]
//! ```

use llspv_ir::{GlobalKind, Linkage, Module, Result};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "special-globals", needs: Invariants::NONE, leaves: Invariants::NO_SPECIAL_GLOBALS, run };

fn run(module: &mut Module, _: &mut Session) -> Result<Changed> {
    let mut changed = Changed::No;
    for id in module.globals.ids() {
        let (global, name) = (&module.globals[id], module.global_name(id));
        if global.removed || !name.starts_with(b"llvm.") {
            continue;
        }
        changed = Changed::Yes;
        if global.kind == GlobalKind::Alias {
            // The `aliases` pass still has to replace its uses. The name is reserved by LLVM, so it is not exported.
            module.globals[id].linkage = Linkage::Internal;
            continue;
        }
        let list = global.initializer.filter(|_| name == "llvm.used" || name == "llvm.compiler.used");
        let members = list.map_or(&[][..], |list| module.constant_parts(list));
        for used in
            members.iter().filter_map(|&it| module.as_global(module.strip_casts(it))).collect::<Vec<_>>()
        {
            module.globals[used].is_retained = true;
        }
        module.globals[id].removed = true;
    }
    Ok(changed)
}
