//! A builtin's name and its operations: a row of the table, less its shape.

use std::fmt;

use llspv_ir::Op::{self, BuiltIn, OpenCl, Spirv};
use llspv_ir::Type;

use crate::calls::{Class, Operation};
use crate::values::TypesExt;

pub(crate) struct Row {
    pub name: &'static str,
    /// One for each [`Class`].
    operations: [Op; 3],
    /// Where the `*` is.
    star: Option<usize>,
    /// The first two bytes of the name, which rule most rows out at once.
    start: [u8; 2],
}

impl Row {
    pub(super) const fn new(name: &'static str, operations: &[Op]) -> Self {
        let last = operations.len() - 1;
        let operations = [operations[0], operations[if last == 0 { 0 } else { 1 }], operations[last]];
        let mut star = 0;
        while star < name.len() && name.as_bytes()[star] != b'*' {
            star += 1;
        }
        let start = [name.as_bytes()[0], name.as_bytes()[1]];
        Self { name, operations, start, star: if star < name.len() { Some(star) } else { None } }
    }

    pub fn operation(&self, class: Class) -> Op {
        self.operations[class as usize]
    }

    /// The class of the type `t` for which `operation` is this row's.
    pub fn class(&self, operation: &Operation, t: Type) -> Option<Class> {
        let is_float = operation.b.module.types.has_floats(t);
        let classes: &[Class] = if is_float { &[Class::Float] } else { &[Class::Signed, Class::Unsigned] };
        classes.iter().copied().find(|&class| self.operation(class) == operation.op)
    }

    pub(super) fn has_operation(&self, op: Op) -> bool {
        self.operations.iter().any(|&own| match (own, op) {
            (Spirv(own), Spirv(op)) => own == op,
            (OpenCl(own), OpenCl(op)) => own == op,
            (BuiltIn(own), BuiltIn(op)) => own == op,
            _ => false,
        })
    }

    pub(super) fn may_start_with(&self, start: [u8; 2]) -> bool {
        self.start == start || self.start[0] == b'*'
    }

    /// What stands for the `*`, if `name` is this row's.
    pub(super) fn infix<'a>(&self, name: &'a str) -> Option<&'a str> {
        match self.around_infix() {
            Some((before, after)) => name.strip_prefix(before)?.strip_suffix(after),
            None => (self.name == name).then_some(""),
        }
    }

    /// The name, with `infix` for its `*`.
    pub fn name_with(&self, infix: impl fmt::Display) -> impl fmt::Display {
        fmt::from_fn(move |f| match self.around_infix() {
            Some((before, after)) => write!(f, "{before}{infix}{after}"),
            None => f.write_str(self.name),
        })
    }

    fn around_infix(&self) -> Option<(&'static str, &'static str)> {
        self.star.map(|star| (&self.name[..star], &self.name[star + 1..]))
    }
}
