//! `--check`: the rules for device-side enqueue operands that `spirv-val` leaves out.
//!
//! This reads the words themselves rather than the lifted IR, since lifting forgives most of these faults.

mod definitions;
mod operands;

use std::fmt;

use llspv_ir::{Error, Pos, Result};
use llspv_spirv::instructions;

use crate::lift::word_error;
use definitions::Definitions;
use operands::Checker;

/// How a module passes ND Range and Local Size.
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
        findings.faults.extend(checker.faults.into_iter().map(at));
    }
    Ok(findings)
}

/// A summary in one line.
impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        let (checked, faults) = (self.instructions, self.faults.len());
        write!(
            f,
            "{checked} device-side enqueue instruction{}, {faults} fault{}",
            plural(checked),
            plural(faults)
        )?;
        f.write_str(match self.form {
            Some(OperandForm::Pointer) => "; operand form: pointer",
            Some(OperandForm::Spec) => "; operand form: spec (by value)",
            Some(OperandForm::Mixed) => "; operand form: mixed (pointers and values)",
            None => "",
        })
    }
}
