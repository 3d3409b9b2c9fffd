//! Decides whether a module is one that llspv may and can read: an OpenCL one, within the options' limits.

use llspv_grammar::{
    AddressingModel, Capability, Extension, Instruction, MemoryModel, Opcode, OperandKind, Profile,
    Requirements, Unmet, Version,
};
use llspv_ir::{Error, ErrorKind, Pos, Remedy, Result};

use super::{exactly, leading};

/// Extensions that other producers write, and that llspv reads whether or not it writes them.
const READ: [Extension; 2] = [Extension::ExtReplicatedComposites, Extension::KhrConstantData];

fn is_read(extension: Extension) -> bool {
    extension.is_implemented() || READ.contains(&extension)
}

#[derive(Clone)]
pub struct Environment {
    profile: Profile,
    /// What the module has used so far, out of all that llspv implements.
    used: Requirements,
    /// The declared extensions that llspv does not implement. Only using one is a fault.
    unimplemented: Vec<Extension>,
    is_kernel: bool,
    /// The first capability that only graphics has.
    graphics: Option<Capability>,
    pointer_bits: Option<u32>,
    pub has_untyped_pointers: bool,
    pub has_int4: bool,
    /// Whether a division by zero gives poison, where otherwise its behaviour is undefined.
    pub has_arithmetic_poison: bool,
}

pub fn shader_error(evidence: impl std::fmt::Display) -> Error {
    Error::unsupported(format_args!("this is a shader module, not an OpenCL one: {evidence}"))
        .with_hint("llspv translates modules with the Kernel capability; for shaders, see SPIRV-Cross")
}

fn unimplemented(unmet: Unmet) -> Error {
    Error::unsupported(format_args!("{unmet}, which llspv does not implement"))
}

impl Environment {
    pub fn new(version: Version, profile: Profile) -> Result<Self> {
        if !profile.has_version(version) {
            let message =
                format!("the module is SPIR-V {version}, but {} is the most allowed", profile.max_version);
            return Err(Error::unsupported(message)
                .with_remedy(Remedy::AllowVersion(version))
                .at(Pos::new(1)));
        }
        let allowed = Extension::all().filter(|&extension| is_read(extension)).collect();
        Ok(Self {
            profile,
            used: Requirements::new(Profile::new(Version::LATEST, allowed)),
            unimplemented: Vec::new(),
            is_kernel: false,
            graphics: None,
            pointer_bits: None,
            has_untyped_pointers: false,
            has_int4: false,
            has_arithmetic_poison: false,
        })
    }

    /// Takes an `OpCapability`, an `OpExtension` or the `OpMemoryModel`.
    pub fn declare(&mut self, instruction: &Instruction) -> Result<()> {
        match instruction.opcode {
            Opcode::Capability => match Capability::from_word(leading::<1>(instruction)?.0[0]) {
                Some(Capability::Kernel) => self.is_kernel = true,
                Some(Capability::Int4TypeINTEL) => self.has_int4 = true,
                // With this capability, every entry point must have the mode `ArithmeticPoisonKHR`.
                Some(Capability::PoisonFreezeKHR) => self.has_arithmetic_poison = true,
                Some(capability) if implies_shader(capability) => {
                    self.graphics = self.graphics.or(Some(capability))
                }
                _ => {}
            },
            Opcode::Extension => self.declare_extension(instruction.operands)?,
            _ => {
                let [addressing, memory] = exactly(instruction)?;
                if let Some(capability) = self.graphics.filter(|_| !self.is_kernel) {
                    return Err(shader_error(format_args!("it has the {capability} capability")));
                }
                if let Some(model @ (MemoryModel::GLSL450 | MemoryModel::Vulkan)) =
                    MemoryModel::from_word(memory)
                {
                    return Err(shader_error(format_args!("its memory model is {model}")));
                }
                self.pointer_bits = Some(match AddressingModel::from_word(addressing) {
                    Some(AddressingModel::Physical32) => 32,
                    Some(AddressingModel::Physical64 | AddressingModel::Logical) => 64,
                    _ => {
                        return Err(Error::invalid(format_args!(
                            "{addressing} is not an addressing model of OpenCL"
                        )));
                    }
                });
            }
        }
        Ok(())
    }

    fn declare_extension(&mut self, words: &[u32]) -> Result<()> {
        let (name, _) = super::raw_string(words)?;
        let name = String::from_utf8_lossy(&name);
        let extension = Extension::from_name(&name).ok_or_else(|| {
            Error::unsupported(format_args!("the module uses the unknown extension {name:?}"))
        })?;
        if !self.profile.allows(extension) {
            let message = format!("the module uses the extension {extension}, which is not allowed");
            return Err(Error::unsupported(message).with_remedy(Remedy::AllowExtension(extension)));
        }
        if !is_read(extension) && !self.unimplemented.contains(&extension) {
            self.unimplemented.push(extension);
        }
        Ok(())
    }

    pub fn pointer_bits(&self) -> Result<u32> {
        self.pointer_bits.ok_or_else(|| Error::invalid("the module has no OpMemoryModel").at(Pos::new(0)))
    }

    /// Refuses an instruction that only shaders or an unimplemented extension have.
    #[inline]
    pub fn admit(&mut self, opcode: Opcode) -> Result<()> {
        self.used.opcode(opcode).map_err(unimplemented)
    }

    /// Likewise for an enumerant or each bit of a mask, which must also be in the grammar.
    pub fn admit_enumerant(&mut self, kind: OperandKind, word: u32) -> Result<()> {
        match kind.values_in(word).find(|&value| kind.enumerant(value).is_none()) {
            Some(value) => Err(self.unknown(kind, value)),
            None => self.used.enumerant(kind, word).map_err(unimplemented),
        }
    }

    pub fn unknown(&self, kind: OperandKind, value: u32) -> Error {
        self.explain(Error::invalid(format_args!("unknown {} {value}", kind.name())))
    }

    /// Adds the module's unimplemented extensions to the error for an unknown opcode or enumerant, which probably
    /// comes from one of them.
    pub fn explain(&self, error: Error) -> Error {
        if self.unimplemented.is_empty() || !error.message().starts_with("unknown") {
            return error;
        }
        let names: Vec<_> = self.unimplemented.iter().map(|extension| extension.name()).collect();
        let message =
            format!("{error}; the module uses {}, which llspv does not implement", names.join(" and "));
        Error::new(ErrorKind::Unsupported, message).at(error.pos())
    }
}

fn implies_shader(capability: Capability) -> bool {
    capability == Capability::Shader || capability.entry().capabilities().iter().copied().any(implies_shader)
}
