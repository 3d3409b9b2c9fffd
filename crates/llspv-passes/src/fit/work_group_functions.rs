//! Computes work-group functions with local memory and barriers.
//!
//! ```text
//! %sum = OpGroupIAdd Workgroup Reduce i32 %x          %sum = call @work_group.GroupIAdd.Reduce(i32 %x)
//! ```
//!
//! There is one function for each operation and scalar type, and one array in local memory for each type. A work-group of
//! any size goes through that array in chunks. The work-items of a chunk write their values; one work-item scans each
//! row in place; and each then combines the ends of the rows before its own place.

use llspv_grammar::{
    BuiltIn, Features, GroupOperation, MemorySemantics, Opcode, OpenClStd, Orders, Profile, Scope,
    Workarounds,
};
use llspv_ir::BinaryOp::{self, Add, And, Mul, Or, Sub, Xor};
use llspv_ir::IntPredicate::{Eq, Sgt, Slt, Ugt, Ult};
use llspv_ir::analysis::CallGraph;
use llspv_ir::{
    AddressSpace, Attributes, Body, Builder, Edit, FuncId, FunctionFlags, Inst, Linkage, Module, Op, Result,
    Type, Value,
};
use rustc_hash::FxHashMap;

use crate::control::{for_each_index, if_then, repeat};
use crate::legalise::types::vectors::{from_lanes, lanes_of};
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "work-group-functions", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

/// Elements in a row, and rows in a chunk.
const ROW: u64 = 16;
const CHUNK: u64 = ROW * ROW;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Collective {
    Broadcast,
    /// The opcode is one that has an [`identity`].
    Combine(Opcode, GroupOperation),
}

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let profile = session.profile;
    if profile.has(Features::WORK_GROUP_FUNCTIONS)
        && !profile.needs(Workarounds::WIDE_SCALAR_WORK_GROUP_FUNCTIONS)
    {
        return Ok(Changed::No);
    }
    let concerned =
        module.functions_where(|body| body.any(|inst| lacking(module, &profile, body, inst).is_some()));
    if concerned.is_empty() {
        return Ok(Changed::No);
    }
    let mut library = Library { profile, functions: FxHashMap::default(), arrays: FxHashMap::default() };
    for &id in &concerned {
        module.with_body(id, |module, body| library.replace_in(module, body))?;
    }
    let writes_memory = CallGraph::new(module).reaching(concerned);
    for id in module.functions.ids().filter(|&id| writes_memory[id]) {
        module.functions[id].attributes = module.without_purity(module.functions[id].attributes);
    }
    Ok(Changed::Yes)
}

/// What `inst` computes, and from which value, if it is a work-group function that the device lacks.
fn lacking(module: &Module, profile: &Profile, body: &Body, inst: Inst) -> Option<(Collective, Value)> {
    let (Op::Spirv(opcode), ty) = (body[inst].op, body[inst].ty) else { return None };
    let (&scope, operands) = body.operands(inst).split_first()?;
    if module.as_word(scope)? != Scope::Workgroup as u32 || !(ty.has_ints() || ty.has_floats()) {
        return None;
    }
    let (collective, value) = match (opcode, operands) {
        (Opcode::GroupBroadcast, &[value, _]) => (Collective::Broadcast, value),
        (Opcode::GroupAll | Opcode::GroupAny, &[value]) => {
            (Collective::Combine(opcode, GroupOperation::Reduce), value)
        }
        (_, &[operation, value]) if identity(module, opcode, module.types.scalar(ty)).is_some() => {
            use GroupOperation::{ExclusiveScan, InclusiveScan, Reduce};
            let operation = GroupOperation::from_word(module.as_word(operation)?)?;
            if !matches!(operation, Reduce | InclusiveScan | ExclusiveScan) {
                return None;
            }
            (Collective::Combine(opcode, operation), value)
        }
        _ => return None,
    };
    let is_wide_scalar = matches!(opcode, Opcode::GroupAll | Opcode::GroupAny)
        || (!ty.is_vector() && module.bits_of(ty) >= 32);
    let is_native = is_wide_scalar && profile.has(Features::WORK_GROUP_FUNCTIONS);
    (!is_native && body.type_of(module, value) == ty).then_some((collective, value))
}

/// What an exclusive scan gives the first work-item. `None` if `opcode` combines no values of the scalar type `ty`.
fn identity(module: &Module, opcode: Opcode, ty: Type) -> Option<Value> {
    use Opcode::*;
    let least = || Some((-1_i64).unbounded_shl(module.types.int_bits(ty).filter(|&bits| bits <= 64)? - 1));
    let constant = match (opcode, ty.has_floats()) {
        (GroupFAdd, true) => module.null(ty),
        (GroupFMulKHR, true) => module.float(ty, 1.0),
        (GroupFMin, true) => module.float(ty, f64::INFINITY),
        (GroupFMax, true) => module.float(ty, f64::NEG_INFINITY),
        (_, true) => return None,
        (GroupIAdd | GroupUMax | GroupAny, _) => module.null(ty),
        (GroupBitwiseOrKHR | GroupBitwiseXorKHR | GroupLogicalOrKHR | GroupLogicalXorKHR, _) => {
            module.null(ty)
        }
        (GroupUMin | GroupAll | GroupBitwiseAndKHR | GroupLogicalAndKHR, _) => module.signed(ty, -1),
        (GroupIMulKHR, _) => module.int(ty, 1),
        (GroupSMin, _) => module.signed(ty, !least()?),
        (GroupSMax, _) => module.signed(ty, least()?),
        _ => return None,
    };
    Some(constant.into())
}

fn combine(b: &mut Builder, opcode: Opcode, x: Value, y: Value) -> Value {
    use Opcode::*;
    match opcode {
        GroupIAdd => b.binary(Add, x, y),
        GroupFAdd => b.binary(BinaryOp::FAdd, x, y),
        GroupIMulKHR => b.binary(Mul, x, y),
        GroupFMulKHR => b.binary(BinaryOp::FMul, x, y),
        GroupSMin => b.keep_if(Slt, x, y),
        GroupSMax => b.keep_if(Sgt, x, y),
        GroupUMin => b.keep_if(Ult, x, y),
        GroupUMax => b.keep_if(Ugt, x, y),
        GroupFMin => b.opencl(OpenClStd::Fmin, b.type_of(x), &[x, y]),
        GroupFMax => b.opencl(OpenClStd::Fmax, b.type_of(x), &[x, y]),
        GroupAll | GroupBitwiseAndKHR | GroupLogicalAndKHR => b.binary(And, x, y),
        GroupAny | GroupBitwiseOrKHR | GroupLogicalOrKHR => b.binary(Or, x, y),
        _ => b.binary(Xor, x, y),
    }
}

/// The functions and arrays made so far, by scalar type.
struct Library {
    profile: Profile,
    functions: FxHashMap<(Collective, Type), FuncId>,
    arrays: FxHashMap<Type, Value>,
}

impl Library {
    fn replace_in(&mut self, module: &mut Module, body: &mut Body) -> Result<()> {
        for inst in body.insts() {
            if let Some((collective, _)) = lacking(module, &self.profile, body, inst) {
                self.define(module, collective, module.types.scalar(body[inst].ty));
            }
        }
        body.rewrite(module, |b, inst| {
            let Some((collective, value)) = lacking(module, &self.profile, b.body, inst) else {
                return Ok(Edit::Keep);
            };
            let function = self.functions[&(collective, module.types.scalar(b.type_of(value)))];
            let source =
                (collective == Collective::Broadcast).then(|| linear_id(b, b.body.operands(inst)[2]));
            let call = |b: &mut Builder, lane| b.call(function, &[&[lane], source.as_slice()].concat());
            let lanes: Vec<Value> = lanes_of(b, value).into_iter().map(|lane| call(b, lane)).collect();
            Ok(Edit::Replace(from_lanes(b, b.type_of(value), &lanes)))
        })
    }

    fn define(&mut self, module: &mut Module, collective: Collective, ty: Type) {
        if self.functions.contains_key(&(collective, ty)) {
            return;
        }
        let (name, params) = match collective {
            Collective::Broadcast => ("work_group.broadcast".to_owned(), vec![ty, Type::I32]),
            Collective::Combine(opcode, operation) => {
                (format!("work_group.{}.{operation:?}", opcode.name().trim_start_matches("Op")), vec![ty])
            }
        };
        let name = module.strings.intern(format!("{name}.{}", self.functions.len()));
        let exchange = self.exchange(module, ty);
        let id = module.define_function(name, &params, |b, arguments| {
            Some(match collective {
                Collective::Broadcast => exchange.broadcast(b, arguments[0], arguments[1]),
                Collective::Combine(opcode, operation) => exchange.scan(b, opcode, operation, arguments[0]),
            })
        });
        let flags = FunctionFlags::CONVERGENT | FunctionFlags::NO_UNWIND;
        module.functions[id].attributes =
            module.intern_attributes(Attributes { function: flags, ..Attributes::default() });
        self.functions.insert((collective, ty), id);
    }

    fn exchange(&mut self, module: &Module, ty: Type) -> Exchange {
        let element = if ty == Type::BOOL { Type::I8 } else { ty };
        let number = self.arrays.len();
        let array = *self.arrays.entry(element).or_insert_with(|| {
            let name = module.strings.intern(format!("work_group.values.{number}"));
            let ty = module.types.array(element, CHUNK);
            let id = module.add_global_with(name, ty, AddressSpace::LOCAL, |global| {
                global.linkage = Linkage::Internal;
                global.initializer = Some(module.undef(ty));
                global.align = Some(module.align_of(element));
            });
            module.globals[id].address().into()
        });
        let order = if self.profile.fences.orders.contains(Orders::SEQUENTIALLY_CONSISTENT) {
            MemorySemantics::SEQUENTIALLY_CONSISTENT
        } else {
            MemorySemantics::ACQUIRE_RELEASE
        };
        Exchange { array, element, ty, semantics: order | MemorySemantics::WORKGROUP_MEMORY }
    }
}

/// Each dimension of a built-in variable.
fn dimensions(b: &mut Builder, variable: BuiltIn) -> [Value; 3] {
    let whole = b.push(Op::BuiltIn(variable), b.module.types.vector(b.module.size_type(), 3), &[]);
    [0, 1, 2].map(|dimension| {
        let lane = b.extract(whole, dimension);
        b.zext_or_trunc(lane, Type::I32)
    })
}

/// The number within its work-group of the work-item with a local id of one to three dimensions.
fn linear_id(b: &mut Builder, local_id: Value) -> Value {
    let mut coordinates = lanes_of(b, local_id);
    coordinates.truncate(3);
    let last = coordinates.pop().unwrap_or(local_id);
    let last = b.zext_or_trunc(last, Type::I32);
    if coordinates.is_empty() {
        return last;
    }
    let sizes = dimensions(b, BuiltIn::WorkgroupSize);
    coordinates.into_iter().zip(sizes).rev().fold(last, |outer, (coordinate, size)| {
        let (skipped, coordinate) = (b.binary(Mul, outer, size), b.zext_or_trunc(coordinate, Type::I32));
        b.binary(Add, skipped, coordinate)
    })
}

fn own_id(b: &mut Builder) -> Value {
    let ty = b.module.types.vector(b.module.size_type(), 3);
    let local_id = b.push(Op::BuiltIn(BuiltIn::LocalInvocationId), ty, &[]);
    linear_id(b, local_id)
}

/// The array through which work-items exchange values of the type `ty`. Each use ends with a barrier, which leaves it
/// free for the next.
struct Exchange {
    array: Value,
    element: Type,
    ty: Type,
    semantics: MemorySemantics,
}

impl Exchange {
    fn address(&self, b: &mut Builder, index: Value) -> Value {
        let index = b.zext_or_trunc(index, b.module.size_type());
        b.gep(b.module.types.array(self.element, CHUNK), self.array, &[b.null(b.type_of(index)), index])
    }

    fn read(&self, b: &mut Builder, index: Value) -> Value {
        let address = self.address(b, index);
        let stored = b.load(self.element, address, b.module.align_of(self.element));
        b.zext_or_trunc(stored, self.ty)
    }

    fn write(&self, b: &mut Builder, index: Value, value: Value) {
        let (address, stored) = (self.address(b, index), b.zext_or_trunc(value, self.element));
        b.store(address, stored, b.module.align_of(self.element));
    }

    fn write_if(&self, b: &mut Builder, condition: Value, index: Value, value: Value) {
        if_then(b, condition, [], |b| {
            self.write(b, index, value);
            []
        });
    }

    fn barrier(&self, b: &mut Builder) {
        let scope = b.i32(Scope::Workgroup as u32);
        b.spirv(Opcode::ControlBarrier, Type::VOID, &[scope, scope, b.i32(self.semantics.bits())]);
    }

    fn broadcast(&self, b: &mut Builder, value: Value, source: Value) -> Value {
        let id = own_id(b);
        let is_source = b.icmp(Eq, id, source);
        self.write_if(b, is_source, b.i32(0), value);
        self.barrier(b);
        let result = self.read(b, b.i32(0));
        self.barrier(b);
        result
    }

    fn scan(&self, b: &mut Builder, opcode: Opcode, operation: GroupOperation, value: Value) -> Value {
        let (id, [width, height, depth]) = (own_id(b), dimensions(b, BuiltIn::WorkgroupSize));
        let area = b.binary(Mul, width, height);
        let size = b.binary(Mul, area, depth);
        let identity = identity(b.module, opcode, self.ty).expect("the opcode combines such values");
        let [_, total, scanned] = repeat(b, [b.i32(0), identity, identity], |b, [start, before, scanned]| {
            let (place, rest) = (b.binary(Sub, id, start), b.binary(Sub, size, start));
            let count = b.keep_if(Ult, rest, b.int(Type::I32, CHUNK));
            let is_in_chunk = b.icmp(Ult, place, count);
            self.write_if(b, is_in_chunk, place, value);
            self.barrier(b);
            self.scan_row(b, opcode, id, count);
            self.barrier(b);
            let total = self.prefix(b, opcode, start, before, count);
            let [scanned] = match operation {
                GroupOperation::Reduce => [scanned],
                _ => if_then(b, is_in_chunk, [scanned], |b| {
                    let length =
                        b.binary_int(Add, place, u64::from(operation == GroupOperation::InclusiveScan));
                    [self.prefix(b, opcode, start, before, length)]
                }),
            };
            self.barrier(b);
            let next = b.binary_int(Add, start, CHUNK);
            ([next, total, scanned], b.icmp(Ult, next, size))
        });
        if operation == GroupOperation::Reduce { total } else { scanned }
    }

    /// Combines each element of a row with those before it, as far as the chunk's `count` elements go.
    fn scan_row(&self, b: &mut Builder, opcode: Opcode, row: Value, count: Value) {
        let first = b.binary_int(Mul, row, ROW);
        let has_row = b.icmp(Ult, first, count);
        if_then(b, has_row, [], |b| {
            let rest = b.binary(Sub, count, first);
            let length = b.keep_if(Ult, rest, b.int(Type::I32, ROW));
            let steps = b.binary_int(Sub, length, 1);
            for_each_index(b, steps, |b, step| {
                let previous = b.binary(Add, first, step);
                let current = b.binary_int(Add, previous, 1);
                let (x, y) = (self.read(b, previous), self.read(b, current));
                let combined = combine(b, opcode, x, y);
                self.write(b, current, combined);
            });
            []
        });
    }

    /// Combines `before`, which stands for the work-items below `start`, with the chunk's first `length` values.
    fn prefix(&self, b: &mut Builder, opcode: Opcode, start: Value, before: Value, length: Value) -> Value {
        let any = b.icmp_int(Ugt, length, 0);
        let [result] = if_then(b, any, [before], |b| {
            let [_, result] = repeat(b, [b.i32(0), before], |b, [first, so_far]| {
                let next = b.binary_int(Add, first, ROW);
                let end = b.keep_if(Ult, next, length);
                let last = b.binary_int(Sub, end, 1);
                let row = self.read(b, last);
                let combined = combine(b, opcode, so_far, row);
                // To combine with the identity would lose a negative zero or a NaN.
                let passed = b.binary(Add, start, first);
                let is_first = b.icmp_int(Eq, passed, 0);
                ([next, b.select(is_first, row, combined)], b.icmp(Ult, next, length))
            });
            [result]
        });
        result
    }
}
