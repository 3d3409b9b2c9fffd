//! Turns calls of the `llvm.*` functions that the IR knows into operations, in their one canonical form.

use llspv_ir::{
    Align, Attrs, Body, Flags, FuncId, Inst, Intrinsic, Kinds, Md, Metadata, Module, Op, Operands, TiVec,
    Value, intrinsic_stem,
};

/// What a declared function stands for.
#[derive(Clone, Copy)]
enum Known {
    Plain(Intrinsic),
    MemCopy,
    MemMove,
    MemSet,
    /// The readers convert these calls themselves, since their arguments wrap local values in metadata, which the
    /// IR cannot hold.
    Debug(DebugIntrinsic),
}

/// An `llvm.dbg.*` function, or the debug record that replaced it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DebugIntrinsic {
    Describes(Op),
    Label,
}

impl DebugIntrinsic {
    /// `name` is what follows `llvm.dbg.` or `#dbg_`.
    pub(crate) fn from_name(name: &[u8]) -> Option<Self> {
        match name {
            b"declare" | b"addr" => Some(Self::Describes(Op::DebugDeclare)),
            b"value" | b"assign" | b"declare_value" => Some(Self::Describes(Op::DebugValue)),
            b"label" => Some(Self::Label),
            _ => None,
        }
    }
}

/// Turns the values that a debug instruction describes into its operands.
pub(crate) fn make_debug_operands(
    module: &Module,
    values: &mut Vec<Value>,
    variable: Md,
    expression: Option<Md>,
) {
    if values.iter().any(|value| value.as_const().is_some_and(|value| module.is_undefined(value))) {
        values.clear();
    }
    let expression = expression.unwrap_or_else(|| module.metadata.push(Metadata::Expression([].into())));
    values.splice(..0, [variable, expression].map(|node| module.metadata_constant(node).into()));
}

/// Knows which of a module's functions are intrinsics.
pub(crate) struct Recogniser {
    known: TiVec<FuncId, Option<Known>>,
    any: bool,
}

impl Recogniser {
    pub(crate) fn new(module: &Module) -> Self {
        let known = |id| classify(module.function_name(id)).filter(|_| module.functions[id].is_declaration());
        let known: TiVec<_, _> = module.functions.ids().map(known).collect();
        Self { any: known.iter().any(Option::is_some), known }
    }

    pub(crate) fn debug_intrinsic(&self, function: FuncId) -> Option<DebugIntrinsic> {
        if let Some(Known::Debug(intrinsic)) = self.known[function] { Some(intrinsic) } else { None }
    }

    /// Converts the calls in one body. Those whose operands fit no release's form stay calls, and their
    /// callees are added to `still_called`.
    pub(crate) fn convert(&self, module: &Module, body: &mut Body, still_called: &mut Vec<FuncId>) {
        if !self.any || !body.may_have_kind(Kinds::CALL) {
            return;
        }
        for place in 0..body.call_like().len() {
            let inst = body.call_like()[place];
            if let Op::Call { attributes, .. } = body[inst].op
                && let Some(callee) = body.callee(module, inst)
                && let Some(known) = self.known[callee]
                && convert_call(module, body, inst, known, attributes).is_none()
            {
                still_called.push(callee);
            }
        }
    }

    /// Removes the declarations that nothing calls any more.
    pub(crate) fn remove_declarations(self, module: &mut Module, still_called: &[FuncId]) {
        for (id, known) in self.known.iter_enumerated() {
            module.functions[id].removed = known.is_some();
        }
        for &id in still_called {
            module.functions[id].removed = false;
        }
    }
}

fn classify(name: &[u8]) -> Option<Known> {
    if let Some(name) = name.strip_prefix(b"llvm.dbg.") {
        return DebugIntrinsic::from_name(name).map(Known::Debug);
    }
    if let Some(name) = name.strip_prefix(b"llvm.experimental.vector.reduce.v2.") {
        return classify(&[b"llvm.vector.reduce.", name].concat());
    }
    let stem = match intrinsic_stem(name)? {
        "memcpy" | "memcpy.inline" => return Some(Known::MemCopy),
        "memmove" => return Some(Known::MemMove),
        "memset" | "memset.inline" => return Some(Known::MemSet),
        "invariant.group.barrier" => "launder.invariant.group",
        // A trap that spins, for processors where that is cheaper.
        "looptrap" => "trap",
        // Until their second version, these gave their first operand another meaning.
        "experimental.vector.reduce.fadd" | "experimental.vector.reduce.fmul" => return None,
        stem => stem,
    };
    let graduated = || stem.strip_prefix("experimental.").filter(|stem| stem.starts_with("vector."));
    Intrinsic::from_name(stem).or_else(|| Intrinsic::from_name(graduated()?)).map(Known::Plain)
}

fn convert_call(module: &Module, body: &mut Body, call: Inst, known: Known, attrs: Attrs) -> Option<()> {
    let mut operands = Operands::from_slice(&body.operands(call)[1..]);
    let align_of = |param| module.attributes(attrs).param(param).align.unwrap_or(Align::ONE);
    let op = if let Known::Plain(intrinsic) = known {
        make_canonical(module, intrinsic, &mut operands, align_of);
        (operands.len() == intrinsic.operand_count()).then_some(Op::Intrinsic(intrinsic))?
    } else {
        let int = |value: Value| module.as_int(value.as_const()?);
        let (target, source, volatile) = match *operands.get(3..)? {
            [volatile] => (align_of(0), align_of(1), int(volatile)?),
            [align, volatile] => {
                let align = Align::new(int(align)?.max(1))?;
                (align, align, int(volatile)?)
            }
            _ => return None,
        };
        let op = match known {
            Known::MemCopy => Op::MemCopy { target, source },
            Known::MemMove => Op::MemMove { target, source },
            Known::MemSet => Op::MemSet(target),
            Known::Plain(_) | Known::Debug(_) => return None,
        };
        body[call].flags.set(Flags::VOLATILE, volatile != 0);
        operands.truncate(3);
        op
    };
    body.set_op(call, op);
    body.set_operands(call, &operands);
    Some(())
}

/// Adds or removes the operands that some releases have and others lack.
fn make_canonical(
    module: &Module,
    intrinsic: Intrinsic,
    operands: &mut Operands,
    align_of: impl Fn(usize) -> Align,
) {
    use Intrinsic::*;
    let alignment = |pointer| module.i32(align_of(pointer).bytes() as u32).into();
    match (intrinsic, operands.len()) {
        (LifetimeStart | LifetimeEnd, 2) => drop(operands.remove(0)),
        (CountLeadingZeros | CountTrailingZeros | Abs, 1) => operands.push(module.bool(false).into()),
        (Prefetch, 3) => operands.push(module.i32(1).into()),
        (MaskedLoad | MaskedGather, 3) => operands.insert(1, alignment(0)),
        (MaskedStore | MaskedScatter, 3) => operands.insert(2, alignment(1)),
        _ => {}
    }
}
