//! Gives the name by which the host finds a variable in the form of whichever of its two extensions the profile has.
//!
//! ```text
//! @g decorate(DraftHostAccessINTEL 2 "g")          @g decorate(HostAccessINTEL ReadWriteINTEL "g")
//! ```
//!
//! A consumer that has neither has no way to look a variable up, so there the name is left out.

use llspv_grammar::{Decoration, Extension};
use llspv_ir::{Error, Literal, Module, Result};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass { name: "host-access", needs: Invariants::NONE, leaves: Invariants::NONE, run };

struct Form {
    decoration: Decoration,
    extension: Extension,
    /// Its numbers for no access, reading, writing and both.
    accesses: [u32; 4],
}

const FORMS: [Form; 2] = [
    Form {
        decoration: Decoration::HostAccessINTEL,
        extension: Extension::IntelGlobalVariableHostAccess,
        accesses: [0, 1, 2, 3],
    },
    Form {
        decoration: Decoration::DraftHostAccessINTEL,
        extension: Extension::IntelGlobalVariableDecorations,
        accesses: [3, 0, 1, 2],
    },
];

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let is_permitted = |form: &&Form| session.profile.permits(form.extension);
    for id in module.globals.ids() {
        let (global, mut is_valid) = (&mut module.globals[id], true);
        global.decorations.retain_mut(|decorated| {
            let Some(own) = FORMS.iter().find(|form| form.decoration == decorated.kind) else { return true };
            // The host may still reach it by its linkage name.
            global.is_retained = true;
            let Some(form) = [own].into_iter().chain(&FORMS).find(is_permitted) else { return false };
            decorated.kind = form.decoration;
            if let Some(Literal::Word(access)) = decorated.operands.first_mut() {
                match own.accesses.iter().position(|it| it == access) {
                    Some(meaning) => *access = form.accesses[meaning],
                    None => is_valid = false,
                }
            }
            true
        });
        if !is_valid {
            let message =
                format_args!("the host's access to `@{}` is not 0, 1, 2 or 3", module.global_name(id));
            return Err(Error::invalid(message).at(module.globals[id].pos));
        }
    }
    Ok(Changed::No)
}
