//! Marks the places in a function's code where its source location or one of its variables changes.

use llspv_ir::cfg::{Dominators, Predecessors};
use llspv_ir::debug::{DebugKind, Field};
use llspv_ir::{
    Block, Body, CastOp, FuncId, Inst, Instruction, Md, Metadata, Module, Op, TiVec, Value, limits,
};

use super::units;
use crate::emit::function::FunctionWriter;
use crate::emit::word::Word;

#[derive(Clone, Copy)]
pub enum Mark {
    /// The function's variables are declared, and its code begins. It has this subprogram.
    Entry(FuncId, Md),
    /// A block begins, with no location.
    Block,
    Location(Option<Md>),
    /// A call with no location. LLVM needs one for a call, so it gets the function's scope.
    UnplacedCall,
    Variable {
        variable: Md,
        expression: Md,
        binding: Binding,
    },
}

/// Where a source variable is.
#[derive(Clone, Copy)]
pub enum Binding {
    /// In what this variable or parameter points to.
    Declared(Word),
    /// In what any other pointer points to.
    Indirect(Word),
    Direct(Word),
    Nowhere,
}

/// Adds the marks to the code of one function that has debug information.
pub struct Marker {
    function: (FuncId, Md),
    /// The location that the latest mark in this block gave, if that is still in force.
    location: Option<Option<Md>>,
    /// The block of each instruction that has been written.
    written_in: TiVec<Inst, Option<Block>>,
    dominators: Option<Dominators>,
}

/// The subprogram that a body's first location is in. Old front ends say it in no other way.
fn implied_subprogram(module: &Module, body: &Body) -> Option<Md> {
    let outer = |&md: &Md| match &module.metadata[md] {
        Metadata::Location(location) => location.inlined_at.or(Some(location.scope)),
        Metadata::Debug(scope) if scope.kind != DebugKind::Subprogram => scope.node(Field::Scope),
        _ => None,
    };
    std::iter::successors(body.insts().find_map(|inst| body[inst].location), outer)
        .take(limits::NESTING)
        .last()
}

impl Marker {
    pub fn new(writer: &FunctionWriter, id: FuncId) -> Option<Self> {
        let module = writer.module;
        units(module).next()?;
        let attached = module.attached(&module.functions[id].attachments, "dbg");
        let subprogram = attached.or_else(|| implied_subprogram(module, writer.body))?;
        let written_in = vec![None; writer.body.inst_count()].into();
        Some(Self { function: (id, subprogram), location: None, written_in, dominators: None })
    }

    pub fn begin_block(&mut self, writer: &mut FunctionWriter, is_entry: bool) {
        writer.code.mark(if is_entry { Mark::Entry(self.function.0, self.function.1) } else { Mark::Block });
        self.location = Some(None);
    }

    /// Comes just before `inst` is written.
    #[inline]
    pub fn before(
        &mut self,
        writer: &mut FunctionWriter,
        block: Block,
        inst: Inst,
        instruction: &Instruction,
    ) {
        self.written_in[inst] = Some(block);
        match (instruction.op, instruction.location) {
            // Nothing non-semantic may come before these.
            (Op::Phi | Op::Alloca { .. }, _) => {}
            (Op::Call { .. }, None) => {
                writer.code.mark(Mark::UnplacedCall);
                self.location = None;
            }
            (_, location) if self.location != Some(location) => {
                writer.code.mark(Mark::Location(location));
                self.location = Some(location);
            }
            _ => {}
        }
        let node = |operand: Value| writer.module.as_metadata(operand.as_const()?);
        if instruction.op.is_debug()
            && let &[variable, expression, ref values @ ..] = writer.body.operands(inst)
            && let (Some(variable), Some(expression)) = (node(variable), node(expression))
        {
            let binding = match *values {
                [address] if instruction.op == Op::DebugDeclare => self.address(writer, block, address),
                [value] if self.is_available(writer.body, block, value) => {
                    Binding::Direct(writer.word(value))
                }
                _ => Binding::Nowhere,
            };
            writer.code.mark(Mark::Variable { variable, expression, binding });
        }
    }

    fn address(&mut self, writer: &FunctionWriter, block: Block, address: Value) -> Binding {
        let body = writer.body;
        let cast_of = |&pointer: &Inst| match (body[pointer].op, body.operands(pointer)) {
            (Op::Cast(CastOp::Bitcast), &[source]) => source.as_inst(),
            _ => None,
        };
        let is_declarable = |&pointer: &Inst| match (body[pointer].op, body.operands(pointer)) {
            (Op::Param, _) | (Op::Alloca { .. }, []) => true,
            (Op::Alloca { .. }, &[count]) => writer.number(count) == Some(1),
            _ => false,
        };
        match std::iter::successors(address.as_inst(), cast_of).take(3).find(is_declarable) {
            Some(variable) if !writer.options.has_untyped_pointers() => {
                Binding::Declared(writer.word(variable))
            }
            _ if self.is_available(body, block, address) => Binding::Indirect(writer.word(address)),
            _ => Binding::Nowhere,
        }
    }

    /// LLVM lets a debug record name a value that is not defined yet, and SPIR-V does not.
    fn is_available(&mut self, body: &Body, block: Block, value: Value) -> bool {
        let Some(inst) = value.as_inst().filter(|&inst| body[inst].op != Op::Param) else { return true };
        self.written_in[inst].is_some_and(|home| {
            let find = || Dominators::new(body, &Predecessors::new(body));
            home == block
                || body.layout.first() == Some(&home)
                || self.dominators.get_or_insert_with(find).dominates(home, block)
        })
    }
}
