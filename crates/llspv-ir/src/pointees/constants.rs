//! Types the pointers inside constants, with constant casts.

use rustc_hash::FxHashMap;

use super::{pointee_of, repoint};
use crate::analysis::Holders;
use crate::{CastOp, Const, ConstKind, Constant, Flags, Module, Op, Type, Value};

/// The constants of which some part, at any depth, is a pointer.
pub(super) struct WithPointers {
    constants: Holders,
    /// Whether any is a number made from an address. Without one, arithmetic needs no look.
    pub include_numbers: bool,
}

impl WithPointers {
    pub fn new(module: &Module) -> Self {
        let is_pointer = |&part: &Const| module.constant(part).ty.has_pointers();
        let mut include_numbers = false;
        let constants = Holders::new(module, |constant| {
            let (ty, has_pointer) =
                (module.constant(constant).ty, module.constant_parts(constant).iter().any(is_pointer));
            include_numbers |= has_pointer && ty.has_ints();
            has_pointer
        });
        Self { constants, include_numbers }
    }

    #[inline]
    pub fn contains(&self, value: Value) -> bool {
        value.as_const().is_some_and(|constant| self.constants.contains(constant))
    }
}

#[derive(Default)]
pub(super) struct TypedConstants(FxHashMap<Const, Const>);

impl TypedConstants {
    /// `constant`, strictly typed inside and with the type `ty`, which agrees with its own.
    pub fn with_type(&mut self, module: &Module, constant: Const, ty: Type) -> Const {
        let constant = self.typed(module, constant);
        match &module.constant(constant) {
            same if same.ty == ty => constant,
            Constant { kind: kind @ (ConstKind::Null | ConstKind::Undef | ConstKind::Poison), .. } => {
                module.intern_constant(ty, kind.clone())
            }
            _ => module.expr(Op::Cast(CastOp::Bitcast), Flags::empty(), ty, &[constant]),
        }
    }

    /// `constant`, strictly typed inside.
    pub fn typed(&mut self, module: &Module, constant: Const) -> Const {
        if module.constant_parts(constant).is_empty() {
            return constant;
        }
        if let Some(&known) = self.0.get(&constant) {
            return known;
        }
        let typed = self.rebuild(module, constant);
        self.0.insert(constant, typed);
        typed
    }

    fn rebuild(&mut self, module: &Module, constant: Const) -> Const {
        let Constant { ty, kind } = module.constant(constant);
        let type_of = |part: Const| module.constant(part).ty;
        let mut parts: Vec<Const> =
            module.constant_parts(constant).iter().map(|&part| self.typed(module, part)).collect();
        let ConstKind::Expr(expr) = kind else {
            for (index, part) in (0..).zip(&mut parts) {
                *part =
                    self.with_type(module, *part, module.types.member(*ty, index).unwrap_or(type_of(*part)));
            }
            return if parts == module.constant_parts(constant) {
                constant
            } else {
                module.aggregate(*ty, parts)
            };
        };
        let mut point = |part: &mut Const, pointee| {
            *part = self.with_type(module, *part, repoint(module, type_of(*part), pointee))
        };
        let pointee = match (expr.op, &mut parts[..]) {
            (Op::Gep { source }, [base, indices @ ..]) => {
                point(base, source);
                module.gep_pointee(source, indices)
            }
            (Op::Cast(CastOp::Bitcast), &mut [same]) if type_of(same) == *ty => return same,
            (Op::Cast(CastOp::AddrSpaceCast), &mut [pointer]) => pointee_of(module, type_of(pointer)),
            (Op::Cast(_), _) => None,
            (_, parts) => {
                parts.iter_mut().for_each(|part| point(part, Type::I8));
                Some(Type::I8)
            }
        };
        module.expr(expr.op, expr.flags, pointee.map_or(*ty, |pointee| repoint(module, *ty, pointee)), &parts)
    }
}
