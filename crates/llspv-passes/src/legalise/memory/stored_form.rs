//! The *stored form* of a type or constant that is not storable is what replaces it in memory: packed structs and
//! arrays of legal types, of the same size and with every byte where the module's data layout put it.
//!
//! ```text
//! i24 0x030201     <{ [3 x i8] [1, 2, 3], [1 x i8] zeroinitializer }>
//! ```

use llspv_ir::{
    AddressSpace, CastOp, Const, ConstKind, Error, Flags, Module, Op, Result, Type, TypeKind, Value,
};
use rustc_hash::FxHashMap;

use crate::legalise::context::{Context, Rules};
use crate::legalise::functions::many_parameters::MOST_PARAMETERS;
use crate::legalise::legal::{CONSTANT_ELEMENTS, Needs};
use crate::legalise::type_facts::STRUCT_MEMBERS;
use crate::legalise::types::odd_integers::words_of;

/// The type for a variable of type `ty`.
pub fn variable_type(cx: Context, ty: Type) -> Result<Type> {
    Ok(cx.module.constant(stored_form(cx, cx.module.null(ty))?).ty)
}

/// A constant of a storable type with the bytes of `constant`. One of size zero becomes a single undefined byte.
pub fn stored_form(cx: Context, constant: Const) -> Result<Const> {
    let ty = cx.module.constant(constant).ty;
    if !cx.facts(ty).storable && cx.module.size_of(ty) == 0 {
        return Ok(cx.module.undef(Type::I8));
    }
    Former { cx, module: cx.module, formed: FxHashMap::default() }.form(constant)
}

/// Makes a pointer to a type that is not storable a pointer to bytes. Nothing else mentions such a type now.
pub fn forget_pointees(module: &mut Module, rules: &Rules) {
    let forget = |module: &Module, ty| {
        let (cx, pointee) = (rules.on(module), module.types.pointee(ty)?);
        let is_fit = match module.types[pointee] {
            TypeKind::Function(ref signature) => {
                signature.params.len() <= MOST_PARAMETERS
                    && module.types.parts(pointee).all(|part| cx.is_legal(part))
            }
            // Atomics and builtins need these, however the layout pads them.
            TypeKind::Int(2..) | TypeKind::Float(_) | TypeKind::Vector { .. }
                if !cx.facts(pointee).boolean =>
            {
                cx.is_legal(pointee)
            }
            _ => cx.facts(pointee).storable,
        };
        module.types.space(ty).filter(|_| !is_fit).map(|space| module.types.pointer(space))
    };
    if module.types.ids().any(|ty| forget(module, ty).is_some()) {
        module.map_types(forget);
    }
}

struct Former<'a> {
    cx: Context<'a>,
    module: &'a Module,
    formed: FxHashMap<Const, Const>,
}

impl Former<'_> {
    fn type_of(&self, constant: Const) -> Type {
        self.module.constant(constant).ty
    }

    fn form(&mut self, constant: Const) -> Result<Const> {
        let (needs, storable) =
            (self.cx.constant_needs(constant), self.cx.facts(self.type_of(constant)).storable);
        if storable && needs.is_empty() {
            return Ok(constant);
        }
        if let Some(&formed) = self.formed.get(&constant) {
            return Ok(formed);
        }
        let formed = if storable && !needs.contains(Needs::NESTING) {
            self.with_legal_expressions(constant)?
        } else {
            self.rearranged(constant)?
        };
        self.module.check_expansion()?;
        self.formed.insert(constant, formed);
        Ok(formed)
    }

    fn form_all(&mut self, constants: &[Const]) -> Result<Vec<Const>> {
        constants.iter().map(|&constant| self.form(constant)).collect()
    }

    /// Does for an address in an initialiser what the passes do for one in a body.
    fn with_legal_expressions(&mut self, constant: Const) -> Result<Const> {
        let (module, ty, parts) = (self.module, self.type_of(constant), self.module.constant_parts(constant));
        let ConstKind::Expr(expr) = &module.constant(constant).kind else {
            return Ok(module.aggregate(ty, self.form_all(parts)?));
        };
        let is_address = |part: Const| module.types.is_pointer(module.constant(part).ty);
        let mut parts: Vec<Const> = parts
            .iter()
            .map(|&part| if is_address(part) { self.form(part) } else { Ok(part) })
            .collect::<Result<_>>()?;
        let mut op = expr.op;
        match op {
            Op::Gep { source } if !self.cx.facts(source).storable => {
                let indices: Vec<Value> = parts.drain(1..).map(Value::from).collect();
                let (offset, varying) = module.offset_terms(source, &indices);
                if !varying.is_empty() {
                    return Err(uncomputable());
                }
                op = Op::Gep { source: Type::I8 };
                parts.push(module.int(module.size_type(), offset));
            }
            Op::Cast(CastOp::AddrSpaceCast) => {
                let spaces = [self.type_of(parts[0]), ty].map(|ty| module.types.space(ty));
                if spaces[0] == spaces[1] {
                    op = Op::Cast(CastOp::Bitcast);
                } else if !spaces.contains(&Some(AddressSpace::GENERIC)) {
                    parts[0] =
                        module.expr(op, expr.flags, module.types.pointer(AddressSpace::GENERIC), &parts);
                }
            }
            _ => {}
        }
        Ok(module.expr(op, expr.flags, ty, &parts))
    }

    fn rearranged(&mut self, constant: Const) -> Result<Const> {
        let (module, ty) = (self.module, self.type_of(constant));
        if module.is_undefined(constant) {
            return self.form(module.null(ty)).map(|zero| module.undef(self.type_of(zero)));
        }
        let members =
            |count| (0..count).map(|index| module.element(constant, index)).collect::<Option<Vec<_>>>();
        let members =
            || members(module.types.member_count(ty)?).inspect(|all| module.note_expansion(all.len()));
        let placed: Vec<(u64, Const)> = match module.types[ty] {
            _ if module.size_of(ty) == 0 => Vec::new(),
            TypeKind::Array { element, len } if module.is_null(constant) => {
                let zero = self.form(module.null(element))?;
                vec![(0, module.null(module.types.array(self.type_of(zero), len)))]
            }
            TypeKind::Struct(_) => {
                let members = self.form_all(&members().ok_or_else(uncomputable)?)?;
                module.member_offsets(ty).iter().copied().zip(members).collect()
            }
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. }
                if module.types.is_aggregate(ty)
                    || module.bits_of(element) == 8 * module.size_of(element) =>
            {
                let elements = self.form_all(&members().ok_or_else(uncomputable)?)?;
                vec![(0, self.sequence(&elements))]
            }
            // It depends on a specialisation constant, so only the driver knows its value.
            _ if ty == Type::BOOL && matches!(module.constant(constant).kind, ConstKind::Expr(_)) => {
                let operands = [constant, module.int(Type::I8, 1), module.int(Type::I8, 0)];
                vec![(0, module.expr(Op::Select, Flags::empty(), Type::I8, &operands))]
            }
            _ => {
                vec![(0, self.bytes(&members().unwrap_or_else(|| vec![constant])).ok_or_else(uncomputable)?)]
            }
        };
        Ok(self.padded(placed, module.size_of(ty)))
    }

    /// The bits of integers or floats end to end, as bytes.
    fn bytes(&self, numbers: &[Const]) -> Option<Const> {
        let width = self.module.bits_of(self.type_of(*numbers.first()?)) as usize;
        let mut bytes = vec![0u8; (width * numbers.len()).div_ceil(8)];
        for (start, &number) in (0..).step_by(width).zip(numbers) {
            let words = words_of(self.module, number)?;
            for bit in
                (0..width).filter(|bit| words.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1))
            {
                bytes[(start + bit) / 8] |= 1 << ((start + bit) % 8);
            }
        }
        let bytes: Vec<Const> =
            bytes.into_iter().map(|byte| self.module.int(Type::I8, byte.into())).collect();
        Some(self.sequence(&bytes))
    }

    /// Constants at their offsets, with zeros between them and up to `size`.
    fn padded(&self, placed: Vec<(u64, Const)>, size: u64) -> Const {
        let (module, mut parts, mut end) = (self.module, Vec::new(), 0);
        let padding = |bytes: u64| (bytes > 0).then(|| module.null(module.types.array(Type::I8, bytes)));
        for (offset, part) in placed.into_iter().filter(|&(_, part)| module.size_of(self.type_of(part)) > 0) {
            parts.extend(padding(offset.saturating_sub(end)).into_iter().chain([part]));
            end = offset + module.size_of(self.type_of(part));
        }
        parts.extend(padding(size.saturating_sub(end)));
        self.sequence(&parts)
    }

    /// Constants end to end, nested where one SPIR-V instruction would not hold them.
    fn sequence(&self, parts: &[Const]) -> Const {
        let types: Vec<Type> = parts.iter().map(|&part| self.type_of(part)).collect();
        let is_uniform = !types.is_empty() && types.iter().all(|&ty| ty == types[0]);
        let most = if is_uniform { CONSTANT_ELEMENTS } else { STRUCT_MEMBERS };
        match parts {
            [only] => *only,
            _ if parts.len() > most => {
                self.sequence(&parts.chunks(most).map(|run| self.sequence(run)).collect::<Vec<_>>())
            }
            _ if is_uniform => {
                self.module.aggregate(self.module.types.array(types[0], parts.len() as u64), parts)
            }
            _ => self.module.aggregate(self.module.types.literal_struct(&types, true), parts),
        }
    }
}

fn uncomputable() -> Error {
    Error::unsupported("SPIR-V cannot express this constant: it is computed, and of a type that SPIR-V lacks")
        .with_hint("use OpenCL's own types, or compute the value at run time")
}
