//! Finds the types, constants and metadata that a body uses. Bodies are searched in parallel, and the
//! [inventory](super::Inventory) then numbers what was found.

use llspv_ir::{Attachment, Attrs, Body, Const, Inst, Md, Module, Op, Pos, Type};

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

    pub(super) fn find(&mut self, body: &Body) -> Vec<(Mention, Pos)> {
        for &block in &body.layout {
            for &inst in &body.blocks[block] {
                self.instruction(body, inst);
            }
        }
        std::mem::take(&mut self.found)
    }

    #[inline(always)]
    fn instruction(&mut self, body: &Body, inst: Inst) {
        let (instruction, operands) = (&body[inst], body.operands(inst));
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
                self.ty(call_signature(self.module, body, inst), pos);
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
        for &attachment in body.attachments(inst) {
            self.found.push((Mention::Attachment(attachment), pos));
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
