//! The IR as text, for people and tests to read. Nothing reads it back.
//!
//! It looks like LLVM's, but shows what only the IR has: SPIR-V's operations, modes and decorations, and a pointee
//! wherever one is known. An operation's own type comes first, and operands show theirs only if they are constants.
//!
//! ```text
//! define kernel void @clear(ptr(1) %out) mode(LocalSize 8 1 1) {
//! entry:
//!   %2 = BuiltIn GlobalInvocationId <3 x i64>
//!   store %out, i32 0, align 4
//! ```

use std::fmt::{self, Display, Formatter};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Access, Block, Body, CallingConvention, Const, ConstKind, Decorated, Flags, FloatKind, FuncId, Global,
    GlobalKind, Inst, Linkage, Literal, Module, Op, Symbol, SyncScope, Type, TypeKind, Value,
    ValueAttributes, ValueFlags, ValueKind,
};

/// How many levels of a type or a constant are shown, and how many parts of each. The whole can be exponentially long.
const DEPTH: u8 = 4;
const PARTS: usize = 32;

const FLAG_NAMES: [(Flags, &str); 13] = [
    (Flags::NO_SIGNED_WRAP, "nsw"),
    (Flags::NO_UNSIGNED_WRAP, "nuw"),
    (Flags::EXACT, "exact"),
    (Flags::IN_BOUNDS, "inbounds"),
    (Flags::VOLATILE, "volatile"),
    (Flags::WEAK, "weak"),
    (Flags::NO_NANS, "nnan"),
    (Flags::NO_INFINITIES, "ninf"),
    (Flags::NO_SIGNED_ZEROS, "nsz"),
    (Flags::ALLOW_RECIPROCAL, "arcp"),
    (Flags::ALLOW_CONTRACTION, "contract"),
    (Flags::APPROXIMATE, "afn"),
    (Flags::ALLOW_REASSOCIATION, "reassoc"),
];

impl Module {
    /// The capabilities that it asks for, and the globals and functions that are not removed.
    pub fn print(&self) -> impl Display {
        fmt::from_fn(move |f| {
            for capability in &self.spirv.capabilities {
                writeln!(f, "capability {}", capability.name())?;
            }
            for (_, global) in self.live_globals() {
                self.write_global(f, global)?;
            }
            self.live_functions()
                .try_for_each(|(id, _)| write!(f, "\n{}", self.print_function(id, self.body(id))))
        })
    }

    /// One function. Its body is passed apart, since a pass may hold it.
    pub fn print_function(&self, id: FuncId, body: Option<&Body>) -> impl Display {
        fmt::from_fn(move |f| {
            let (function, signature) = (&self.functions[id], self.signature(id));
            let printer = body.map(|body| BodyPrinter::new(self, body));
            f.write_str(if body.is_some() { "define " } else { "declare " })?;
            write_linkage(f, function.linkage)?;
            if function.convention == CallingConvention::Kernel {
                f.write_str("kernel ")?;
            }
            write!(f, "{} @{}(", self.ty(signature.result), self.symbol(function.name))?;
            write_list(f, signature.params.iter().enumerate(), |f, (index, &ty)| {
                write!(f, "{}", self.ty(ty))?;
                self.write_passing(f, self.attributes(function.attributes).param(index))?;
                for (_, decoration) in function.param_decorations.iter().filter(|it| it.0 as usize == index) {
                    self.write_decorations(f, std::slice::from_ref(decoration))?;
                }
                printer
                    .iter()
                    .try_for_each(|printer| write!(f, " {}", printer.value(Inst::new(index).into())))
            })?;
            f.write_str(if signature.variadic { ", ...)" } else { ")" })?;
            for mode in &function.modes {
                write!(f, " mode({}{})", mode.kind.name(), self.literals(&mode.operands))?;
            }
            self.write_decorations(f, &function.decorations)?;
            match printer {
                Some(printer) => write!(f, " {{\n{printer}}}\n"),
                None => writeln!(f),
            }
        })
    }

    /// The attributes that change how an argument is passed.
    fn write_passing(&self, f: &mut Formatter, param: ValueAttributes) -> fmt::Result {
        match param.pointee {
            Some(ty) if param.flags.contains(ValueFlags::BY_VALUE) => write!(f, " byval({})", self.ty(ty)),
            _ if param.flags.contains(ValueFlags::SIGN_EXTEND) => f.write_str(" signext"),
            _ if param.flags.contains(ValueFlags::ZERO_EXTEND) => f.write_str(" zeroext"),
            _ => Ok(()),
        }
    }

    fn write_global(&self, f: &mut Formatter, global: &Global) -> fmt::Result {
        write!(f, "@{} = ", self.symbol(global.name))?;
        write_linkage(f, global.linkage)?;
        let kind = match global.kind {
            GlobalKind::Variable => "global",
            GlobalKind::Constant => "constant",
            GlobalKind::Alias => "alias",
        };
        write!(f, "addrspace({}) {kind} ", global.space().0)?;
        match global.initializer {
            Some(value) => write!(f, "{}", self.typed_constant(value, DEPTH))?,
            None => write!(f, "{}", self.ty(global.ty()))?,
        }
        global.align.iter().try_for_each(|align| write!(f, ", align {}", align.bytes()))?;
        f.write_str(if global.externally_initialized { ", externally_initialized" } else { "" })?;
        f.write_str(if global.is_retained { ", retained" } else { "" })?;
        self.write_decorations(f, &global.decorations)?;
        writeln!(f)
    }

    fn symbol(&self, name: Symbol) -> impl Display {
        self.strings[name].escape_ascii()
    }

    /// `ptr(1)` is an opaque pointer to address space 1, and `ptr(1, i32)` has a pointee.
    fn ty(&self, ty: Type) -> impl Display {
        fmt::from_fn(move |f| match &self.types[ty] {
            TypeKind::Pointer { space, pointee: Type::I8 } => write!(f, "ptr({})", space.0),
            TypeKind::Pointer { space, pointee } => write!(f, "ptr({}, {})", space.0, self.show(*pointee)),
            _ => self.show(ty).fmt(f),
        })
    }

    fn typed_constant(&self, constant: Const, depth: u8) -> impl Display {
        fmt::from_fn(move |f| self.write_constant(f, constant, depth))
    }

    fn write_constant(&self, f: &mut Formatter, constant: Const, depth: u8) -> fmt::Result {
        let (ty, kind) = (self.constant(constant).ty, &self.constant(constant).kind);
        let parts = |f: &mut Formatter| {
            let parts = self.constant_parts(constant);
            let shown = if depth == 0 { 0 } else { PARTS };
            write_list(f, parts.iter().take(shown), |f, &part| self.write_constant(f, part, depth - 1))?;
            f.write_str(if parts.len() > shown { " …" } else { "" })
        };
        if !matches!(kind, ConstKind::Global(_) | ConstKind::Function(_) | ConstKind::Metadata(_)) {
            write!(f, "{} ", self.ty(ty))?;
        }
        match kind {
            ConstKind::Int(bit) if ty == Type::BOOL => write!(f, "{}", *bit != 0),
            ConstKind::Int(_) => write!(f, "{}", self.as_signed(constant).unwrap_or_default()),
            ConstKind::Float(bits) => match self.types.float_kind(ty) {
                Some(FloatKind::Float) => write!(f, "{:?}", f32::from_bits(*bits as u32)),
                Some(FloatKind::Double) => write!(f, "{:?}", f64::from_bits(*bits)),
                _ => write!(f, "{bits:#x}"),
            },
            ConstKind::Wide(words) => {
                f.write_str("0x")?;
                words.iter().rev().try_for_each(|word| write!(f, "{word:016x}"))
            }
            ConstKind::Null => f.write_str("null"),
            ConstKind::Undef => f.write_str("undef"),
            ConstKind::Poison => f.write_str("poison"),
            ConstKind::Global(id) => write!(f, "@{}", self.symbol(self.globals[*id].name)),
            ConstKind::Function(id) => write!(f, "@{}", self.symbol(self.functions[*id].name)),
            ConstKind::Metadata(node) => match self.md_string(*node) {
                Some(text) => write!(f, "!\"{}\"", text.escape_ascii()),
                None => f.write_str("metadata"),
            },
            ConstKind::InlineAsm(asm) => write!(f, "asm \"{}\"", self.symbol(asm.text)),
            ConstKind::Aggregate(_) => write!(f, "{{ {} }}", fmt::from_fn(parts)),
            ConstKind::Expr(expr) => write!(f, "{}({})", self.operation(expr.op), fmt::from_fn(parts)),
        }
    }

    /// An operation's name, and what it holds besides its operands and its access.
    fn operation(&self, op: Op) -> impl Display {
        fmt::from_fn(move |f| match op {
            Op::ICmp(predicate) => write!(f, "icmp {}", predicate.keyword()),
            Op::FCmp(predicate) => write!(f, "fcmp {}", predicate.keyword()),
            Op::AtomicRmw(how, _) => write!(f, "atomicrmw {}", how.keyword()),
            Op::Alloca { ty, .. } | Op::Gep { source: ty } => write!(f, "{}({})", op.name(), self.ty(ty)),
            Op::Intrinsic(intrinsic) => write!(f, "llvm.{}", intrinsic.name()),
            Op::Spirv(opcode) => opcode.fmt(f),
            Op::OpenCl(instruction) => write!(f, "OpenCL.{}", instruction.name()),
            Op::BuiltIn(variable) => write!(f, "BuiltIn {}", variable.name()),
            _ => f.write_str(op.name()),
        })
    }

    fn literals(&self, literals: &[Literal]) -> impl Display {
        fmt::from_fn(move |f| {
            literals.iter().try_for_each(|literal| match *literal {
                Literal::Word(word) => write!(f, " {word}"),
                Literal::String(text) => write!(f, " \"{}\"", self.symbol(text)),
                Literal::Constant(constant) => write!(f, " {}", self.typed_constant(constant, DEPTH)),
            })
        })
    }

    fn write_decorations(&self, f: &mut Formatter, decorations: &[Decorated]) -> fmt::Result {
        decorations
            .iter()
            .try_for_each(|it| write!(f, " decorate({}{})", it.kind.name(), self.literals(&it.operands)))
    }
}

fn write_linkage(f: &mut Formatter, linkage: Linkage) -> fmt::Result {
    if linkage == Linkage::External { Ok(()) } else { write!(f, "{} ", linkage.keyword()) }
}

fn write_list<T>(
    f: &mut Formatter,
    items: impl Iterator<Item = T>,
    mut write: impl FnMut(&mut Formatter, T) -> fmt::Result,
) -> fmt::Result {
    for (index, item) in items.enumerate() {
        f.write_str(if index == 0 { "" } else { ", " })?;
        write(f, item)?;
    }
    Ok(())
}

struct BodyPrinter<'a> {
    module: &'a Module,
    body: &'a Body,
    /// The values that have no name, or one that an earlier value has, counted in the order that they are shown.
    numbers: FxHashMap<Value, usize>,
}

impl<'a> BodyPrinter<'a> {
    fn new(module: &'a Module, body: &'a Body) -> Self {
        let of_block = |&block: &Block| {
            let results = body.blocks[block].iter().filter(|&&inst| body[inst].ty != Type::VOID);
            [Value::from(block)].into_iter().chain(results.map(|&inst| inst.into()))
        };
        let values = body.params().map(Value::from).chain(body.layout.iter().flat_map(of_block));
        let mut names = FxHashSet::default();
        let unnamed = values.filter(|&value| body.name(value).is_empty() || !names.insert(body.name(value)));
        Self { module, body, numbers: unnamed.zip(0..).collect() }
    }

    fn label(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "{}", self.body.name(value).escape_ascii())?;
            self.numbers.get(&value).iter().try_for_each(|number| write!(f, "{number}"))
        })
    }

    fn value(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| match value.kind() {
            ValueKind::Const(constant) => self.module.write_constant(f, constant, DEPTH),
            ValueKind::Inst(_) | ValueKind::Block(_) => write!(f, "%{}", self.label(value)),
        })
    }

    fn write_instruction(&self, f: &mut Formatter, inst: Inst) -> fmt::Result {
        let (module, instruction) = (self.module, &self.body[inst]);
        f.write_str("  ")?;
        if instruction.ty != Type::VOID {
            write!(f, "{} = ", self.value(inst.into()))?;
        }
        write!(f, "{}", module.operation(instruction.op))?;
        for (_, name) in FLAG_NAMES.iter().filter(|(flag, _)| instruction.flags.contains(*flag)) {
            write!(f, " {name}")?;
        }
        if instruction.ty != Type::VOID {
            write!(f, " {}", module.ty(instruction.ty))?;
        }
        f.write_str(if self.body.operands(inst).is_empty() { "" } else { " " })?;
        write_list(f, self.body.operands(inst).iter(), |f, &operand| self.value(operand).fmt(f))?;
        match instruction.op {
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) | Op::CmpXchg { access, .. } => {
                write_access(f, access)?
            }
            Op::Fence(ordering, scope) => write_access(f, Access { align: None, ordering, scope })?,
            Op::Alloca { align, .. } => write_access(f, Access::plain(align))?,
            _ => {}
        }
        module.write_decorations(f, self.body.decorations(inst))?;
        writeln!(f)
    }
}

fn write_access(f: &mut Formatter, access: Access) -> fmt::Result {
    if access.is_atomic() {
        let scope = if access.scope == SyncScope::System { "system" } else { access.scope.keyword() };
        write!(f, ", {} {scope}", access.ordering.keyword())?;
    }
    access.align.iter().try_for_each(|align| write!(f, ", align {}", align.bytes()))
}

impl Display for BodyPrinter<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for &block in &self.body.layout {
            writeln!(f, "{}:", self.label(block.into()))?;
            self.body.blocks[block].iter().try_for_each(|&inst| self.write_instruction(f, inst))?;
        }
        Ok(())
    }
}
