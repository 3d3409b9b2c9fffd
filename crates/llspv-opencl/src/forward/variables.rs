//! Built-in variables, such as `@__spirv_BuiltInGlobalInvocationId`.
//!
//! SPIR-V has them in a storage class that no pointer can be cast from. So a load at a known place in one
//! becomes a read of its value, and a generic pointer to one points to a private copy.

use bstr::ByteSlice;
use llspv_grammar::{BuiltIn, Decoration};
use llspv_ir::{
    AddressSpace, Body, Builder, CastOp, Const, ConstKind, Decorated, Edit, Error, GlobalId, Inst, Literal,
    Module, Op, Operands, Result, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::builtins::work_items::Answer;
use crate::values::BuilderExt;

#[derive(Clone, Copy)]
struct Variable {
    global: GlobalId,
    built_in: BuiltIn,
}

/// Where in a variable a pointer points.
#[derive(Clone, Copy)]
struct Place {
    variable: Variable,
    /// `None` if only run time can tell.
    offset: Option<u64>,
    /// For an unknown offset, the lane, if that is what the pointer was indexed by.
    lane: Option<Value>,
}

pub(crate) fn run(module: &mut Module) -> Result<()> {
    let variables: Vec<Variable> =
        module.globals.ids().filter_map(|global| Variable::of(module, global)).collect();
    if variables.is_empty() {
        return Ok(());
    }
    let mut places: FxHashMap<Value, Place> = FxHashMap::default();
    for &variable in &variables {
        places.insert(
            module.globals[variable.global].address().into(),
            Place { variable, offset: Some(0), lane: None },
        );
    }
    // A constant is numbered after its operands, so one sweep in order sees them first.
    for constant in (0..module.constant_count()).map(Const::new) {
        if let ConstKind::Expr(expr) = &module.constant(constant).kind
            && let Some(base) = expr.operands.first().and_then(|&base| places.get(&base.into()))
            && let Some(place) = base.step(
                module,
                expr.op,
                &expr.operands[1..].iter().map(|&index| index.into()).collect::<Operands>(),
            )
        {
            places.insert(constant.into(), place);
        }
    }
    let mut read = FxHashSet::default();
    module.for_each_body(|module, _, body| {
        if body
            .insts()
            .flat_map(|inst| body.operands(inst))
            .any(|operand| operand.as_const().is_some() && places.contains_key(operand))
        {
            replace_uses(module, body, &places)?;
        }
        read.extend(body.insts().filter_map(|inst| {
            if let Op::BuiltIn(built_in) = body[inst].op { Some(built_in) } else { None }
        }));
        Ok(())
    })?;
    for Variable { global, built_in } in variables {
        // The emitter declares the variables that are read. An unused declaration is kept as it is.
        module.globals[global].decorations.clear();
        if read.insert(built_in) {
            module.globals[global].decorations.push(Decorated::new(Decoration::BuiltIn, &[built_in as u32]));
            module.retype_global(global, module.globals[global].ty(), AddressSpace::INPUT);
        }
    }
    Ok(())
}

impl Variable {
    fn of(module: &Module, id: GlobalId) -> Option<Self> {
        let global =
            Some(&module.globals[id]).filter(|global| !global.removed && global.initializer.is_none())?;
        let decorated = global.decorations.iter().find_map(|decoration| {
            match (decoration.kind, &decoration.operands[..]) {
                (Decoration::BuiltIn, &[Literal::Word(word)]) => BuiltIn::from_word(word),
                _ => None,
            }
        });
        let named =
            || BuiltIn::from_name(module.global_name(id).to_str().ok()?.strip_prefix("__spirv_BuiltIn")?);
        Some(Self { global: id, built_in: decorated.or_else(named)? })
    }

    /// Its value, as a scalar or a vector of the integers that the module declares it with.
    fn read(self, b: &mut Builder) -> Value {
        let (types, declared) = (&b.module.types, b.module.globals[self.global].ty());
        let ty = Answer::of(self.built_in).map_or(declared, |answer| answer.variable_type(b.module));
        let value = b.push(Op::BuiltIn(self.built_in), ty, &[]);
        let element = types.member(declared, 0).unwrap_or(declared);
        if types.is_int(element) { b.zext_or_trunc(value, types.shaped_like(ty, element)) } else { value }
    }
}

impl Place {
    /// Where a cast or a `getelementptr` of this place points.
    fn step(self, module: &Module, op: Op, indices: &[Value]) -> Option<Self> {
        let source = match op {
            Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => return Some(self),
            Op::Gep { source } => source,
            _ => return None,
        };
        let declared = module.globals[self.variable.global].ty();
        let lane_size = module.size_of(module.types.member(declared, 0).unwrap_or(declared));
        let (mut place, mut ty) = (self, source);
        for (depth, &index) in indices.iter().enumerate() {
            ty = if depth == 0 { ty } else { module.types.member(ty, 0)? };
            (place.offset, place.lane) =
                match (index.as_const().and_then(|index| module.as_signed(index)), place.offset) {
                    (Some(0), _) => continue,
                    (Some(index), Some(offset)) => {
                        (Some(offset.wrapping_add(module.size_of(ty).wrapping_mul(index as u64))), None)
                    }
                    (None, Some(0)) if module.size_of(ty) == lane_size => (None, Some(index)),
                    _ => (None, None),
                };
        }
        Some(place)
    }

    /// The value of type `ty` here, if that is the whole variable or its lanes.
    fn load(self, b: &mut Builder, ty: Type) -> Option<Value> {
        let module = b.module;
        let whole = self.variable.read(b);
        let (element, lanes) = (module.types.scalar(b.type_of(whole)), module.types.lanes(b.type_of(whole)));
        let size = module.size_of(element).max(1);
        match (self.offset, self.lane, lanes) {
            (Some(0), ..) if ty == b.type_of(whole) => Some(whole),
            (Some(0), _, Some(_)) if module.types.scalar(ty) == element => Some(b.relane(whole, ty)),
            (Some(offset), _, Some(lanes))
                if ty == element && offset % size == 0 && offset / size < lanes.into() =>
            {
                Some(b.extract(whole, (offset / size) as u32))
            }
            (None, Some(lane), Some(_)) if ty == element => {
                Some(b.push(Op::ExtractElement, ty, &[whole, lane]))
            }
            _ => None,
        }
    }
}

/// The pointers of one body that point into built-in variables.
struct Places<'a> {
    constants: &'a FxHashMap<Value, Place>,
    insts: FxHashMap<Value, Place>,
}

impl Places<'_> {
    fn get(&self, value: Value) -> Option<Place> {
        self.constants.get(&value).or_else(|| self.insts.get(&value)).copied()
    }

    /// The pointer that `pointer`, one of the places, would be if its variable were private.
    fn in_copy(&self, b: &mut Builder, pointer: Value, depth: usize) -> Result<Value> {
        let (op, mut operands) =
            match (pointer.as_inst(), pointer.as_const().map(|constant| &b.module.constant(constant).kind)) {
                (Some(inst), _) => (b.body[inst].op, b.operands(inst)),
                (_, Some(ConstKind::Expr(expr))) => {
                    (expr.op, expr.operands.iter().map(|&operand| operand.into()).collect())
                }
                _ => {
                    let value = self.constants[&pointer].variable.read(b);
                    return Ok(b.spill(value));
                }
            };
        if depth == llspv_ir::limits::NESTING {
            return Err(Error::limit("the chain of casts on a built-in variable", depth));
        }
        operands[0] = self.in_copy(b, operands[0], depth + 1)?;
        Ok(if let Op::Gep { source } = op { b.gep(source, operands[0], &operands[1..]) } else { operands[0] })
    }
}

fn replace_uses(module: &Module, body: &mut Body, constants: &FxHashMap<Value, Place>) -> Result<()> {
    let mut places = Places { constants, insts: FxHashMap::default() };
    let first_new = body.inst_count();
    for inst in
        llspv_ir::cfg::reverse_postorder(body).into_iter().flat_map(|block| &body.blocks[block]).copied()
    {
        if let Some((&base, indices)) = body.operands(inst).split_first()
            && let Some(place) = places.get(base).and_then(|base| base.step(module, body[inst].op, indices))
        {
            places.insts.insert(inst.into(), place);
        }
    }
    let mut phi_operands = Vec::new();
    for (phi, (index, pair)) in body
        .layout
        .iter()
        .flat_map(|&block| body.phis(block))
        .flat_map(|phi| body.incoming(phi).enumerate().map(move |pair| (phi, pair)))
    {
        if places.get(pair.0).is_some() {
            phi_operands.push((pair.1, phi, 2 * index));
        }
    }
    phi_operands.sort_unstable();
    body.rewrite(module, |b, inst| {
        let op = b.body[inst].op;
        if op == Op::Phi || op.is_debug() || places.insts.contains_key(&inst.into()) {
            return Ok(Edit::Keep);
        }
        if let (Op::Load(_), Some(place)) =
            (op, b.body.operands(inst).first().and_then(|&pointer| places.get(pointer)))
            && let Some(value) = place.load(b, b.body[inst].ty)
        {
            return Ok(Edit::Replace(value));
        }
        for index in 0..b.body.operands(inst).len() {
            redirect(b, &places, inst, index)?;
        }
        if op.is_terminator() {
            let (block, first) = (b.block(), phi_operands.partition_point(|entry| entry.0 < b.block()));
            for &(_, phi, index) in phi_operands[first..].iter().take_while(|entry| entry.0 == block) {
                redirect(b, &places, phi, index)?;
            }
        }
        Ok(Edit::Keep)
    })?;
    body.remove_unused(|body, inst| {
        places.insts.contains_key(&inst.into()) || (inst.index() >= first_new && body[inst].op.is_pure())
    });
    Ok(())
}

/// Makes an operand that points into a built-in variable point into a private copy of it.
fn redirect(b: &mut Builder, places: &Places, inst: Inst, index: usize) -> Result<()> {
    let pointer = b.body.operands(inst)[index];
    let Some(place) = places.get(pointer) else { return Ok(()) };
    let is_only_read =
        matches!((b.body[inst].op, index), (Op::Load(_), 0) | (Op::MemCopy { .. } | Op::MemMove { .. }, 1));
    if !is_only_read && b.space_of(pointer) != AddressSpace::GENERIC {
        let name = b.module.global_name(place.variable.global);
        let message =
            format_args!("the address of the built-in variable `@{name}` is used for more than loading it");
        return Err(
            Error::unsupported(message).with_hint("copy the variable, or use a generic pointer to it")
        );
    }
    let copy = places.in_copy(b, pointer, 0)?;
    b.body.operands_mut(inst)[index] =
        if is_only_read { copy } else { b.move_to_space(copy, AddressSpace::GENERIC) };
    Ok(())
}
