//! Replacing types or constants throughout a module.

use crate::{
    Attrs, Body, Const, ConstExpr, ConstKind, Constant, Instruction, Literal, Metadata, Module, Op,
    Signature, TiVec, Type, TypeKind,
};

impl Module {
    /// Replaces each type for which `change` has an answer, wherever it appears. It is shown types rebuilt
    /// from their replaced parts; an identified struct keeps its identity and gets new members.
    pub fn map_types(&mut self, mut change: impl FnMut(&Self, Type) -> Option<Type>) {
        // A type's parts come before it, but for the members of an identified struct.
        let mut new: TiVec<Type, Type> = TiVec::new();
        for ty in self.types.ids() {
            let rebuilt = self.rebuild_type(ty, |part| new[part]);
            new.push(change(self, rebuilt).unwrap_or(rebuilt));
        }
        for ty in self.types.ids().take(new.len()) {
            self.types.map_members(ty, |member| new[member]);
        }
        let new = new.as_slice();
        let new = move |ty: Type| new.get(ty).copied().unwrap_or(ty);
        let attributes: TiVec<Attrs, Attrs> = (self.attribute_lists.table.ids())
            .map(|attrs| {
                self.edit_attributes(attrs, |list| {
                    list.params.iter_mut().for_each(|param| param.pointee = param.pointee.map(new));
                })
            })
            .collect();
        let attributes = attributes.as_slice();
        let new_op = move |op| match op {
            Op::Alloca { ty, align } => Op::Alloca { ty: new(ty), align },
            Op::Gep { source } => Op::Gep { source: new(source) },
            Op::Call { convention, attributes: old } => Op::Call { convention, attributes: attributes[old] },
            op => op,
        };
        for id in self.globals.ids() {
            let space = self.types.space(new(self.constant(self.globals[id].address()).ty));
            self.retype_global(id, new(self.globals[id].ty()), space.unwrap_or(self.globals[id].space()));
        }
        for id in self.functions.ids() {
            let space = self.types.space(new(self.constant(self.functions[id].address()).ty));
            self.retype_function(id, new(self.functions[id].ty()), space.unwrap_or_default());
            self.functions[id].attributes = attributes[self.functions[id].attributes];
        }
        let retype = |(): &mut (), _: &Self, _, body: &mut Body| {
            retype_instructions(body.all_instructions_mut(), new, new_op);
            Ok(())
        };
        self.for_each_body_in_parallel(|| (), retype).expect("the pass cannot fail");
        self.spirv.member_decorations.iter_mut().for_each(|(ty, ..)| *ty = new(*ty));
        self.rebuild_constants(|_, _| None, new, new_op);
    }

    /// Replaces each constant for which `change` has an answer, wherever it appears. Other constants are
    /// rebuilt from their replaced parts. `change` is asked about every constant, used or not.
    pub fn map_constants(&mut self, change: impl FnMut(&Self, Const) -> Option<Const>) {
        self.rebuild_constants(change, |ty| ty, |op| op);
    }

    fn rebuild_type(&self, ty: Type, new: impl Fn(Type) -> Type) -> Type {
        let types = &self.types;
        let all = |parts: &[Type]| parts.iter().map(|&part| new(part)).collect::<Vec<_>>();
        match &types[ty] {
            TypeKind::Pointer { space, pointee } => types.pointer_to(new(*pointee), *space),
            TypeKind::Vector { element, len } => types.vector(new(*element), *len),
            TypeKind::Array { element, len } => types.array(new(*element), *len),
            TypeKind::Struct(made) if made.name.is_none() => {
                types.literal_struct(&all(made.members()), made.is_packed())
            }
            TypeKind::Function(signature) => {
                let Signature { result, params, variadic } = &**signature;
                types.function(new(*result), &all(params), *variadic)
            }
            TypeKind::Target(target) => types.target(target.name, &all(&target.types), &target.ints),
            _ => ty,
        }
    }

    fn rebuild_constants(
        &mut self,
        mut change: impl FnMut(&Self, Const) -> Option<Const>,
        new_type: impl Fn(Type) -> Type,
        new_op: impl Fn(Op) -> Op,
    ) {
        // A constant's parts come before it.
        let mut new: TiVec<Const, Const> = TiVec::with_capacity(self.constant_count());
        for old in self.constants.table.ids() {
            let Constant { ty, kind } = self.constant(old);
            let all = |parts: &[Const]| parts.iter().map(|&part| new[part]).collect::<Box<[_]>>();
            let rebuilt = change(self, old).unwrap_or_else(|| match kind {
                ConstKind::Global(_) | ConstKind::Function(_) => old,
                ConstKind::Aggregate(parts)
                    if new_type(*ty) == *ty && parts.iter().all(|&part| new[part] == part) =>
                {
                    old
                }
                ConstKind::Aggregate(parts) => self.aggregate(new_type(*ty), all(parts)),
                ConstKind::Expr(expr) => {
                    let ConstExpr { op, flags, operands } = &**expr;
                    self.expr(new_op(*op), *flags, new_type(*ty), &all(operands))
                }
                _ if new_type(*ty) == *ty => old,
                ConstKind::Null => self.null(new_type(*ty)),
                _ => self.intern_constant(new_type(*ty), kind.clone()),
            });
            new.push(rebuilt);
        }
        if new.iter_enumerated().any(|(old, &new)| old != new) {
            self.replace_constants(|old| new.get(old).copied().unwrap_or(old));
        }
    }

    fn replace_constants(&mut self, new: impl Fn(Const) -> Const) {
        let replace_literal = |literal: &mut Literal| {
            if let Literal::Constant(constant) = literal {
                *constant = new(*constant);
            }
        };
        for id in self.globals.ids() {
            let global = &mut self.globals[id];
            global.initializer = global.initializer.map(&new);
        }
        for id in self.functions.ids() {
            let function = &mut self.functions[id];
            function.modes.iter_mut().flat_map(|mode| &mut mode.operands).for_each(replace_literal);
            for operand in self.body_mut(id).into_iter().flat_map(|body| body.all_operands_mut()) {
                *operand = operand.as_const().map_or(*operand, |constant| new(constant).into());
            }
        }
        self.spirv.spec_constants.iter_mut().for_each(|constant| *constant = new(*constant));
        for node in self.metadata.ids() {
            if let Metadata::Constant(constant) = &mut self.metadata[node] {
                *constant = new(*constant);
            }
        }
    }
}

#[inline(never)]
fn retype_instructions(all: &mut [Instruction], new: impl Fn(Type) -> Type, new_op: impl Fn(Op) -> Op) {
    for instruction in all {
        instruction.ty = new(instruction.ty);
        if let Op::Alloca { .. } | Op::Gep { .. } | Op::Call { .. } = instruction.op {
            instruction.op = new_op(instruction.op);
        }
    }
}
