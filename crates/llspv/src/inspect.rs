//! Questions about a SPIR-V module that need no translation.

use std::fmt::{self, Display};

use llspv_grammar::{Header, Opcode, OperandKind, instructions, string_at};
use llspv_spirv::Findings;

use crate::diagnostic::{explain, explain_words, printable};
use crate::{Device, Error, OperandForm, SpecConstant, SpirvVersion, input};

/// Lists the scalar constants that [`ToLlvm::specialize`](crate::ToLlvm::specialize) can set, in the module's order.
pub fn spec_constants(spirv: &[u8]) -> Result<Vec<SpecConstant>, Error> {
    llspv_spirv::spec_constants(&input::read_spirv(spirv)?).map_err(|error| explain(error, spirv))
}

/// Checks the operands of device-side enqueue, which `spirv-val` does not. Only an unreadable module is an `Err`.
pub fn check_enqueue(spirv: &[u8]) -> Result<EnqueueCheck, Error> {
    let words = input::read_spirv(spirv)?;
    let Findings { instructions, form, fault_count, faults } =
        llspv_spirv::check(&words).map_err(|error| explain(error, spirv))?;
    let faults = faults.into_iter().map(|fault| explain(fault, spirv)).collect();
    Ok(EnqueueCheck { instructions, form, fault_count, faults })
}

/// Fails if the device lacks anything that the module needs as it stands. The error lists it all.
///
/// ```
/// let kernel = br#"
///     target triple = "spir64"
///     define spir_kernel void @clear(ptr addrspace(1) %out) {
///       store double 0.0, ptr addrspace(1) %out
///       ret void
///     }"#;
/// let spirv = llspv::to_spirv(kernel, &llspv::ToSpirv::new())?;
/// llspv::check_device(&spirv, &"rusticl".parse()?)?;
/// let error = llspv::check_device(&spirv, &"opencl1.2".parse()?).unwrap_err();
/// assert_eq!(error.message(), "the device lacks doubles");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check_device(spirv: &[u8], device: &Device) -> Result<(), Error> {
    crate::device::check::check(&input::read_spirv(spirv)?, &device.0).map_err(|error| explain(error, spirv))
}

/// What [`check_enqueue`] found. It displays as a summary in one line.
#[derive(Debug)]
pub struct EnqueueCheck {
    instructions: usize,
    form: Option<OperandForm>,
    fault_count: usize,
    faults: Vec<Error>,
}

impl EnqueueCheck {
    /// The faults in the module's order, or the first hundred of them.
    pub fn faults(&self) -> &[Error] {
        &self.faults
    }

    /// `None` if no instruction has an ND Range or a Local Size.
    pub fn form(&self) -> Option<OperandForm> {
        self.form
    }
}

impl Display for EnqueueCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        let (checked, faults) = (self.instructions, self.fault_count);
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

/// Reads what a module declares at its start.
pub fn describe(spirv: &[u8]) -> Result<Description, Error> {
    let words = input::read_spirv(spirv)?;
    let version = SpirvVersion(Header::parse(&words).map_err(|error| explain_words(error, spirv))?.version);
    let mut description = Description { version, ..Description::default() };
    let name = |kind: OperandKind, word| {
        kind.enumerant(word).map_or_else(|| word.to_string(), |it| it.name().to_owned())
    };
    let text = |words| printable(&string_at(words));
    for instruction in instructions(&words) {
        let instruction = instruction.map_err(|error| explain_words(error, spirv))?;
        match (instruction.opcode, instruction.operands) {
            (Opcode::Capability, &[word]) => {
                description.capabilities.push(name(OperandKind::Capability, word))
            }
            (Opcode::Extension, words) => description.extensions.push(text(words)),
            (Opcode::ExtInstImport, words) => description.instruction_sets.push(text(words)),
            (Opcode::MemoryModel, &[addressing, memory]) => {
                description.addressing_model = name(OperandKind::AddressingModel, addressing);
                description.memory_model = name(OperandKind::MemoryModel, memory);
                break;
            }
            _ => {}
        }
    }
    Ok(description)
}

/// What a module asks of its consumer, by the specification's names. It displays as `llvm-spirv`'s report.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Description {
    /// The version in the header.
    pub version: SpirvVersion,
    /// Such as `OpenCL`.
    pub memory_model: String,
    /// Such as `Physical64`.
    pub addressing_model: String,
    /// Each `OpCapability`.
    pub capabilities: Vec<String>,
    /// Each `OpExtension`.
    pub extensions: Vec<String>,
    /// Each `OpExtInstImport`.
    pub instruction_sets: Vec<String>,
}

impl Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "SPIR-V module report:\n Version: {}", self.version)?;
        write!(f, " Memory model: {}\n Addressing model: {}", self.memory_model, self.addressing_model)?;
        for (plural, label, names) in [
            ("capabilities", "Capability", &self.capabilities),
            ("extensions", "Extension", &self.extensions),
            ("extended instruction sets", "Extended Instruction Set", &self.instruction_sets),
        ] {
            write!(f, "\n Number of {plural}: {}", names.len())?;
            names.iter().try_for_each(|name| write!(f, "\n  {label}: {name}"))?;
        }
        Ok(())
    }
}
