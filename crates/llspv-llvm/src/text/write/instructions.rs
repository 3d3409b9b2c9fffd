//! Blocks and instructions.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

use llspv_ir::{
    Access, AddressSpace, Align, Attrs, Block, Body, CallingConvention, Flags, Inst, Instruction, Op,
    Ordering, SyncScope, TiVec, Type, Value, ValueKind,
};

use super::globals::{convention, space_unless};
use super::{Printer, commas, name, when};
use crate::prepare::{UniqueNames, call_signature, written_flags};

/// LLVM refuses local names of over 1,024 bytes. This leaves room for a number.
const NAME_BYTES: usize = 1000;

/// What a value or block is called.
#[derive(Clone)]
enum Label<'b> {
    Number(usize),
    Name(Cow<'b, [u8]>),
}

impl Display for Label<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(text) => name(text).fmt(f),
        }
    }
}

pub(super) fn keyword(op: Op) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_str(match op {
            Op::Load(access) if access.is_atomic() => "load atomic",
            Op::Store(access) if access.is_atomic() => "store atomic",
            Op::DebugDeclare => "declare",
            Op::DebugValue => "value",
            // These have become calls before a module is written, so they get here only in a diagnostic.
            Op::MemCopy { .. } | Op::MemMove { .. } | Op::MemSet(_) | Op::Intrinsic(_) => {
                return write!(f, "llvm.{}", op.name());
            }
            Op::Param | Op::Spirv(_) | Op::OpenCl(_) | Op::BuiltIn(_) => return write!(f, "{op:?}"),
            _ => op.name(),
        })
    })
}

/// Each flag, with a space after it.
pub(super) fn flag_words(flags: Flags) -> impl Display {
    const WORDS: [(Flags, &str); 14] = [
        (Flags::NO_UNSIGNED_WRAP, "nuw "),
        (Flags::NO_SIGNED_WRAP, "nsw "),
        (Flags::EXACT, "exact "),
        (Flags::IN_BOUNDS, "inbounds "),
        (Flags::WEAK, "weak "),
        (Flags::VOLATILE, "volatile "),
        (Flags::FAST, "fast "),
        (Flags::ALLOW_REASSOCIATION, "reassoc "),
        (Flags::NO_NANS, "nnan "),
        (Flags::NO_INFINITIES, "ninf "),
        (Flags::NO_SIGNED_ZEROS, "nsz "),
        (Flags::ALLOW_RECIPROCAL, "arcp "),
        (Flags::ALLOW_CONTRACTION, "contract "),
        (Flags::APPROXIMATE, "afn "),
    ];
    fmt::from_fn(move |f| {
        let mut rest = flags;
        for (flag, word) in WORDS {
            if rest.contains(flag) {
                rest -= flag;
                f.write_str(word)?;
            }
        }
        Ok(())
    })
}

/// Any scope and the ordering, with no space around them.
fn ordering(ordering: Ordering, scope: SyncScope) -> impl Display {
    fmt::from_fn(move |f| match scope {
        SyncScope::System => f.write_str(ordering.keyword()),
        _ => write!(f, "syncscope(\"{}\") {}", scope.keyword(), ordering.keyword()),
    })
}

fn alignment(align: Option<Align>) -> impl Display {
    fmt::from_fn(move |f| align.map_or(Ok(()), |align| write!(f, ", align {}", align.bytes())))
}

/// What follows the operands of an access.
fn access(access: Access, failure: Option<Ordering>) -> impl Display {
    fmt::from_fn(move |f| {
        if access.is_atomic() {
            write!(f, " {}", ordering(access.ordering, access.scope))?;
        }
        failure.map_or(Ok(()), |failure| write!(f, " {}", failure.keyword()))?;
        alignment(access.align).fmt(f)
    })
}

pub(super) struct BodyPrinter<'b> {
    printer: &'b Printer<'b>,
    body: &'b Body,
    values: TiVec<Inst, Label<'b>>,
    blocks: TiVec<Block, Label<'b>>,
}

impl<'b> BodyPrinter<'b> {
    pub(super) fn new(printer: &'b Printer<'b>, body: &'b Body) -> Self {
        let (mut names, mut numbers) = (UniqueNames::default(), 0..);
        let mut label = |value: Value| match &**body.name(value) {
            [] => Label::Number(numbers.next().unwrap_or_default()),
            name => Label::Name(names.claim(&name[..name.len().min(NAME_BYTES)])),
        };
        let mut values: TiVec<_, _> = vec![Label::Number(0); body.inst_count()].into();
        let mut blocks: TiVec<_, _> = vec![Label::Number(0); body.blocks.len()].into();
        body.params().for_each(|param| values[param] = label(param.into()));
        for &block in &body.layout {
            blocks[block] = label(block.into());
            for &inst in body.blocks[block].iter().filter(|&&inst| body[inst].ty != Type::VOID) {
                values[inst] = label(inst.into());
            }
        }
        Self { printer, body, values, blocks }
    }

    pub(super) fn value(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| match value.kind() {
            ValueKind::Inst(inst) => write!(f, "%{}", self.values[inst]),
            ValueKind::Block(block) => write!(f, "%{}", self.blocks[block]),
            ValueKind::Const(constant) => self.printer.constant(constant).fmt(f),
        })
    }

    fn type_of(&self, value: Value) -> impl Display {
        self.printer.ty(self.body.type_of(self.printer.module, value))
    }

    fn typed(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| write!(f, "{} {}", self.type_of(value), self.value(value)))
    }

    fn all_typed(&self, values: &[Value]) -> impl Display {
        commas(values.iter().map(|&value| self.typed(value)))
    }

    pub(super) fn blocks(&self) -> impl Display {
        fmt::from_fn(|f| {
            for (index, &block) in self.body.layout.iter().enumerate() {
                match (index, &self.blocks[block]) {
                    (0, Label::Number(_)) => {}
                    (_, label) => writeln!(f, "{}{label}:", when(index > 0, "\n"))?,
                }
                self.body.blocks[block]
                    .iter()
                    .try_for_each(|&inst| writeln!(f, "  {}", self.instruction(inst)))?;
            }
            Ok(())
        })
    }

    pub(super) fn instruction(&self, inst: Inst) -> impl Display {
        fmt::from_fn(move |f| {
            let Instruction { op, ty, location, .. } = self.body[inst];
            if ty != Type::VOID {
                write!(f, "{} = ", self.value(inst.into()))?;
            }
            match self.body.operands(inst) {
                [variable, expression, values @ ..] if op.is_debug() => {
                    let described = self.described(values);
                    let (name, variable, expression) =
                        (keyword(op), self.value(*variable), self.value(*expression));
                    if self.printer.release.has_debug_records() {
                        return write!(
                            f,
                            "  #dbg_{name}({described}, {variable}, {expression}, {})",
                            self.printer.node(location)
                        );
                    }
                    write!(
                        f,
                        "call void @llvm.dbg.{name}(metadata {described}, metadata {variable}, metadata {expression})"
                    )?;
                }
                operands => self.operation(f, inst, operands)?,
            }
            if self.printer.prepared.is_none() {
                return Ok(());
            }
            if location.is_some() {
                write!(f, ", !dbg {}", self.printer.node(location))?;
            }
            self.printer.attachments(self.body.attachments(inst), ", ").fmt(f)
        })
    }

    fn described(&self, values: &[Value]) -> impl Display {
        fmt::from_fn(move |f| match values {
            [] => f.write_str("!{}"),
            [value] => self.typed(*value).fmt(f),
            _ => write!(f, "!DIArgList({})", self.all_typed(values)),
        })
    }

    fn operation(&self, f: &mut Formatter, inst: Inst, operands: &[Value]) -> fmt::Result {
        let printer = self.printer;
        let Instruction { op, ty, flags, .. } = self.body[inst];
        let flags = flag_words(written_flags(printer.release, op, ty, flags));
        write!(f, "{}{}{flags}", keyword(op), when(op != Op::Unreachable, " "))?;
        let (all, result) = (self.all_typed(operands), printer.ty(ty));
        let pair = |f: &mut Formatter, left, right| write!(f, "{}, {}", self.typed(left), self.value(right));
        match (op, operands) {
            (Op::Binary(_), &[left, right]) => pair(f, left, right),
            (Op::ICmp(test), &[left, right]) => {
                write!(f, "{} ", test.keyword()).and_then(|()| pair(f, left, right))
            }
            (Op::FCmp(test), &[left, right]) => {
                write!(f, "{} ", test.keyword()).and_then(|()| pair(f, left, right))
            }
            (Op::Cast(_), _) => write!(f, "{all} to {result}"),
            (Op::Phi, _) => {
                let entry = |&[value, block]: &[Value; 2]| {
                    fmt::from_fn(move |f| write!(f, "[ {}, {} ]", self.value(value), self.value(block)))
                };
                write!(f, "{result} {}", commas(operands.as_chunks().0.iter().map(entry)))
            }
            (Op::Alloca { ty: allocated, align }, _) => {
                write!(
                    f,
                    "{}{}{all}{}",
                    printer.ty(allocated),
                    when(!operands.is_empty(), ", "),
                    alignment(align)
                )?;
                let space = printer.module.types.space(ty).unwrap_or_default();
                write!(
                    f,
                    "{}{}",
                    when(space != AddressSpace::PRIVATE, ","),
                    space_unless(space, AddressSpace::PRIVATE)
                )
            }
            (Op::Load(how), _) => write!(f, "{result}, {all}{}", access(how, None)),
            (Op::Store(how), &[pointer, value]) => {
                write!(f, "{}{}", self.all_typed(&[value, pointer]), access(how, None))
            }
            (Op::AtomicRmw(op, how), _) => write!(f, "{} {all}{}", op.keyword(), access(how, None)),
            (Op::CmpXchg { access: how, failure }, _) => write!(f, "{all}{}", access(how, Some(failure))),
            (Op::Fence(order, scope), _) => ordering(order, scope).fmt(f),
            (Op::Gep { source }, _) => write!(f, "{}, {all}", printer.ty(source)),
            (Op::ExtractValue, [_, indices @ ..]) | (Op::InsertValue, [_, _, indices @ ..]) => {
                let values = self.all_typed(&operands[..operands.len() - indices.len()]);
                write!(f, "{values}, {}", commas(indices.iter().map(|&index| self.value(index))))
            }
            (Op::Call { convention, attributes }, [_, ..]) => self.call(f, inst, convention, attributes),
            (Op::Switch, [value, default, cases @ ..]) => {
                write!(f, "{} [", self.all_typed(&[*value, *default]))?;
                if printer.prepared.is_none() {
                    return f.write_str("…]");
                }
                cases.chunks(2).try_for_each(|case| write!(f, "\n    {}", self.all_typed(case)))?;
                f.write_str("\n  ]")
            }
            (Op::Return, []) => f.write_str("void"),
            _ => all.fmt(f),
        }
    }

    fn call(&self, f: &mut Formatter, call: Inst, own: CallingConvention, attrs: Attrs) -> fmt::Result {
        let (printer, module) = (self.printer, self.printer.module);
        let (operands, attributes) = (self.body.operands(call), module.attributes(attrs));
        write!(f, "{}{}", convention(own), printer.value_attributes(attributes.result))?;
        let space = module.types.space(self.body.type_of(module, operands[0])).unwrap_or_default();
        if space != module.layout.program_space {
            write!(f, "addrspace({}) ", space.0)?;
        }
        let signature = call_signature(module, self.body, call);
        let is_variadic = module.types.as_signature(signature).is_some_and(|signature| signature.variadic);
        let arguments = commas(operands[1..].iter().enumerate().map(|(index, &value)| {
            let attributes = printer.value_attributes(attributes.param(index));
            fmt::from_fn(move |f| write!(f, "{} {attributes}{}", self.type_of(value), self.value(value)))
        }));
        let stated = printer.ty(if is_variadic { signature } else { self.body[call].ty });
        write!(f, "{stated} {}({arguments}){}", self.value(operands[0]), printer.group(attrs))
    }
}
