//! Finds the types, constants and metadata that a body uses. Bodies are searched in parallel, and the
//! [inventory](super::Inventory) then numbers what was found.

use llspv_ir::{Attachment, Attrs, Body, Const, Inst, Instruction, Md, Module, Op, Pos, Type};

use super::instructions::fitting_signature;
use super::{Numbering, call_signature};
use crate::Release;

#[derive(Clone, Copy)]
pub(super) enum Mention {
    Type(Type),
    Constant(Const),
    Attributes(Attrs),
    Node(Md),
    /// The location of an instruction.
    Location(Md),
    Attachment(Attachment),
    /// A debug instruction that has no value.
    ValuelessDebug,
    /// A call that does not fit what its callee points to.
    MistypedCall,
}

/// Looks through one body after another, and passes over most of what an earlier one has mentioned.
pub(super) struct Finder<'m> {
    module: &'m Module,
    release: Release,
    types: Numbering<Type>,
    constants: Numbering<Const>,
    attributes: Numbering<Attrs>,
    locations: Numbering<Md>,
    found: Vec<(Mention, Pos)>,
}

impl<'m> Finder<'m> {
    pub(super) fn new(module: &'m Module, release: Release) -> Self {
        let (types, constants, attributes, locations, found) = Default::default();
        Self { module, release, types, constants, attributes, locations, found }
    }

    #[inline(never)]
    pub(super) fn find(&mut self, body: &Body) -> Vec<(Mention, Pos)> {
        let has_attachments = body.has_attachments();
        body.for_each(|inst, instruction| {
            self.instruction(body, inst, instruction);
            if has_attachments {
                let pos = instruction.pos;
                self.found.extend(body.attachments(inst).iter().map(|&it| (Mention::Attachment(it), pos)));
            }
        });
        std::mem::take(&mut self.found)
    }

    #[inline(always)]
    fn instruction(&mut self, body: &Body, inst: Inst, instruction: &Instruction) {
        let operands = body.operands_of(instruction);
        let pos = instruction.pos;
        self.ty(instruction.ty, pos);
        for constant in operands.iter().filter_map(|operand| operand.as_const()) {
            self.constant(constant, pos);
        }
        match instruction.op {
            Op::Gep { source } => self.ty(source, pos),
            Op::Alloca { ty, .. } => {
                self.ty(ty, pos);
                // This is the count of an `alloca` that states none.
                self.constant(self.module.i32(1), pos);
            }
            Op::Call { attributes, .. } => {
                let signature = fitting_signature(self.module, body, instruction).unwrap_or_else(|| {
                    self.found.push((Mention::MistypedCall, pos));
                    call_signature(self.module, body, inst)
                });
                self.ty(signature, pos);
                if self.attributes.add(attributes) {
                    self.found.push((Mention::Attributes(attributes), pos));
                }
            }
            Op::DebugDeclare | Op::DebugValue if operands.len() == 2 => {
                self.found.push((Mention::ValuelessDebug, pos))
            }
            _ => {}
        }
        match instruction.location {
            Some(location) if instruction.op.is_debug() && self.release.has_debug_records() => {
                self.found.push((Mention::Node(location), pos))
            }
            Some(location) if self.locations.add(location) => {
                self.found.push((Mention::Location(location), pos))
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn ty(&mut self, ty: Type, pos: Pos) {
        if self.types.add(ty) {
            self.found.push((Mention::Type(ty), pos));
        }
    }

    #[inline(always)]
    fn constant(&mut self, constant: Const, pos: Pos) {
        if self.constants.add(constant) {
            self.found.push((Mention::Constant(constant), pos));
        }
    }
}
