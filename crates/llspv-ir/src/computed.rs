//! Constants that the output cannot state, which instructions then compute.

use rustc_hash::FxHashMap;

use crate::{Body, Builder, Const, ConstKind, Inst, Module, Operands, Value};

impl Body {
    /// Builds at the start of the entry block. `build` must not start another.
    pub fn at_entry<T>(&mut self, module: &Module, build: impl FnOnce(&mut Builder) -> T) -> T {
        let entry = self.layout[0];
        let rest = std::mem::take(&mut self.blocks[entry]);
        let built = build(&mut Builder::at_end(module, self, entry));
        self.blocks[entry].extend(rest);
        built
    }

    /// Replaces each constant operand that is computed with a value from the entry block.
    pub fn compute_constants(&mut self, module: &Module, is_computed: impl Fn(Const) -> bool + Copy) {
        if !self.may_have_constant(is_computed) {
            return;
        }
        let mut users = Vec::new();
        self.for_each(|inst, user| {
            if self.operands_of(user).iter().any(|operand| operand.as_const().is_some_and(is_computed)) {
                users.push(inst);
            }
        });
        let mut made = FxHashMap::default();
        self.at_entry(module, |builder| {
            for user in users {
                builder.compute_operands(user, is_computed, &mut made);
            }
        });
    }
}

impl Builder<'_> {
    /// Gives `user` instructions in place of the constants that are computed.
    pub fn compute_operands(
        &mut self,
        user: Inst,
        is_computed: impl Fn(Const) -> bool + Copy,
        made: &mut FxHashMap<Const, Value>,
    ) {
        self.pos = self.body[user].pos;
        let mut operands = self.operands(user);
        for operand in &mut operands {
            *operand = operand.as_const().map_or(*operand, |it| self.compute(it, is_computed, made));
        }
        self.body.set_operands(user, &operands);
    }

    /// The value of a constant, built with instructions as far as it and its parts are computed.
    fn compute(
        &mut self,
        constant: Const,
        is_computed: impl Fn(Const) -> bool + Copy,
        made: &mut FxHashMap<Const, Value>,
    ) -> Value {
        if !is_computed(constant) {
            return constant.into();
        }
        if let Some(&value) = made.get(&constant) {
            return value;
        }
        let (module, parts) = (self.module, self.module.constant_parts(constant));
        let ty = module.constant(constant).ty;
        let values: Operands = parts.iter().map(|&part| self.compute(part, is_computed, made)).collect();
        let value = if let ConstKind::Expr(expr) = &module.constant(constant).kind {
            self.add(expr.op, expr.flags, ty, &values).into()
        } else {
            let blank = |&part: &Const| if is_computed(part) { blank_for(module, part) } else { part };
            let rest = module.aggregate(ty, parts.iter().map(blank).collect::<Vec<_>>());
            let computed = (0..).zip(values).filter(|(_, value)| value.as_inst().is_some());
            computed.fold(rest.into(), |whole, (index, value)| self.insert(whole, value, index))
        };
        made.insert(constant, value);
        value
    }
}

/// What holds the place of a part until it is inserted. Not every handle has a zero.
fn blank_for(module: &Module, part: Const) -> Const {
    let ty = module.constant(part).ty;
    if ty.has_ints() || ty.has_floats() || ty.has_pointers() { module.null(ty) } else { module.undef(ty) }
}
