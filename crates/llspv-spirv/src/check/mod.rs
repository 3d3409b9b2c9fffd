//! Checks the rules for device-side enqueue operands that `spirv-val` leaves out.
//!
//! This reads the words themselves rather than the lifted IR, since lifting forgives most of these faults.

mod definitions;
mod operands;

use llspv_grammar::instructions;
use llspv_ir::{Error, Pos, Result};

use crate::lift::word_error;
use definitions::Definitions;
use operands::Checker;

/// Showing a fault takes a pass over the module, so only this many are kept.
const MOST_FAULTS: usize = 100;

/// How a module passes the ND Range and Local Size operands of device-side enqueue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandForm {
    /// As pointers, which is what drivers run.
    Pointer,
    /// As values, which is what the specification says.
    Spec,
    /// Some one way and some the other.
    Mixed,
}

#[derive(Debug, Default)]
pub struct Findings {
    /// How many instructions these rules apply to.
    pub instructions: usize,
    /// `None` if no instruction has an ND Range or a Local Size.
    pub form: Option<OperandForm>,
    pub fault_count: usize,
    /// Each has the word offset of its instruction.
    pub faults: Vec<Error>,
}

/// Checks every enqueue, marker and kernel query. Only a module that cannot be read is an error.
pub fn check(words: &[u32]) -> Result<Findings> {
    let definitions = Definitions::of(words).map_err(word_error)?;
    let mut findings = Findings::default();
    for instruction in instructions(words).map_while(Result::ok) {
        let Some(names) = operands::names(instruction.opcode) else { continue };
        findings.instructions += 1;
        let mut checker = Checker::new(&definitions, instruction, names);
        checker.run();
        for form in checker.forms {
            let differs = findings.form.is_some_and(|earlier| earlier != form);
            findings.form = Some(if differs { OperandForm::Mixed } else { form });
        }
        let at = |message| Error::invalid(message).at(Pos::new(instruction.offset));
        findings.fault_count += checker.faults.len();
        let room = MOST_FAULTS - findings.faults.len();
        findings.faults.extend(checker.faults.into_iter().take(room).map(at));
    }
    Ok(findings)
}
