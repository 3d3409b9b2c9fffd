//! The `ndrange_t` that kernels build, and the work-item functions of a range that its work-group size does not divide.
//!
//! The layer launches such a range in up to eight uniform pieces, each with its own offset. So global and local ids are
//! right as the driver gives them, and the other answers come from the whole [`Range`] in the queue's buffer:
//!
//! ```text
//! %size = GlobalSize            %size = %whole_range == 0 ? GlobalSize : load(%queue + %whole_range).global
//! ```

use std::mem::offset_of;

use llspv_grammar::BuiltIn;
use llspv_ir::{BinaryOp, Builder, IntPredicate, Op, Type, TypeKind, Value};

use super::queue::{Queue, load, store};
use crate::control::if_then;
use crate::emulate::layout::Range;

/// In the order of the members of `ndrange_t`.
const FIELDS: [usize; 3] = [offset_of!(Range, offset), offset_of!(Range, global), offset_of!(Range, local)];

/// An `ndrange_t`, taken apart into 64-bit values.
pub struct NdRange {
    pub dimensions: Value,
    pub offset: [Value; 3],
    pub global: [Value; 3],
    pub local: [Value; 3],
}

fn members(b: &Builder) -> [Type; 4] {
    let sizes = b.module.types.array(b.module.size_type(), 3);
    [Type::I32, sizes, sizes, sizes]
}

fn is_range(b: &Builder, ty: Type) -> bool {
    b.module.types.as_struct(ty).is_some_and(|it| it.members() == members(b))
}

/// `OpBuildNDRange`, given its operands in the order of the struct's members.
pub fn build(b: &mut Builder, ty: Type, operands: [Value; 3]) -> Option<Value> {
    let (size, members) = (b.module.size_type(), members(b));
    let dimensions = match b.module.types[b.type_of(operands[0])] {
        _ if !is_range(b, ty) => return None,
        TypeKind::Array { len: len @ (2 | 3), .. } => len as u32,
        _ => 1,
    };
    let mut parts = vec![b.i32(dimensions)];
    for (operand, unused) in operands.into_iter().zip([0, 1, 0]) {
        let mut sizes = [b.int(size, unused); 3];
        for index in 0..dimensions {
            let given = if dimensions == 1 { operand } else { b.extract(operand, index) };
            sizes[index as usize] = b.is_int(given).then(|| b.resize_int(given, size))?;
        }
        parts.push(b.compose(members[1], &sizes));
    }
    Some(b.compose(ty, &parts))
}

impl NdRange {
    /// From a struct or its address.
    pub fn read(b: &mut Builder, operand: Value) -> Option<Self> {
        let range = match b.type_of(operand) {
            _ if b.is_pointer(operand) => {
                b.load_aligned(b.module.types.literal_struct(&members(b), false), operand)
            }
            ty => Some(operand).filter(|_| is_range(b, ty))?,
        };
        let [offset, global, local] = [1, 2, 3].map(|member| {
            let sizes = b.extract(range, member);
            [0, 1, 2].map(|index| {
                let size = b.extract(sizes, index);
                b.resize_int(size, Type::I64)
            })
        });
        Some(Self { dimensions: b.extract(range, 0), offset, global, local })
    }

    pub fn write(&self, b: &mut Builder, record: Value, start: usize) {
        for (field, sizes) in FIELDS.into_iter().zip([self.offset, self.global, self.local]) {
            for (index, size) in sizes.into_iter().enumerate() {
                store(b, record, start + field + index * size_of::<u64>(), size);
            }
        }
    }

    /// The work-items of a group, counting one along each dimension that has no local size.
    pub fn group_size(&self, b: &mut Builder) -> Value {
        let [x, y, z] = self.local.map(|size| {
            let is_open = b.icmp_int(IntPredicate::Eq, size, 0);
            b.select(is_open, b.int(Type::I64, 1), size)
        });
        let plane = b.binary(BinaryOp::Mul, x, y);
        b.binary(BinaryOp::Mul, plane, z)
    }

    pub fn is_invalid(&self, b: &mut Builder, max_group_size: Value) -> Value {
        let (most, group_size) = (b.zext_or_trunc(max_group_size, Type::I64), self.group_size(b));
        let last_dimension = b.binary_int(BinaryOp::Sub, self.dimensions, 1);
        let mut is_invalid = b.icmp_int(IntPredicate::Ugt, last_dimension, 2);
        // The product alone could wrap round.
        for size in self.local.into_iter().chain([group_size]) {
            let is_large = b.icmp(IntPredicate::Ugt, size, most);
            is_invalid = b.binary(BinaryOp::Or, is_invalid, is_large);
        }
        is_invalid
    }
}

pub fn divide_rounding_up(b: &mut Builder, dividend: Value, divisor: Value) -> Value {
    let almost = b.binary_int(BinaryOp::Sub, divisor, 1);
    let sum = b.binary(BinaryOp::Add, dividend, almost);
    b.binary(BinaryOp::UDiv, sum, divisor)
}

pub fn differs_in_a_piece(op: Op) -> bool {
    use BuiltIn::*;
    matches!(
        op,
        Op::BuiltIn(
            GlobalOffset
                | GlobalSize
                | EnqueuedWorkgroupSize
                | NumWorkgroups
                | WorkgroupId
                | GlobalLinearId
                | NumEnqueuedSubgroups
        )
    )
}

/// The value of a variable that [`differs_in_a_piece`].
pub fn of_whole_range(b: &mut Builder, queue: Queue, variable: BuiltIn, ty: Type) -> Value {
    let (of_piece, is_piece) =
        (b.push(Op::BuiltIn(variable), ty, &[]), b.icmp_int(IntPredicate::Ne, queue.whole_range, 0));
    let [value] = if_then(b, is_piece, [of_piece], |b| {
        let mut whole = Whole { range: queue.at(b, queue.whole_range), b };
        let lanes = whole.answer(variable);
        let lanes: Vec<Value> =
            lanes.into_iter().map(|it| b.resize_int(it, b.module.types.scalar(ty))).collect();
        [if ty.is_vector() { b.compose(ty, &lanes) } else { lanes[0] }]
    });
    value
}

struct Whole<'a, 'b> {
    b: &'a mut Builder<'b>,
    range: Value,
}

impl Whole<'_, '_> {
    fn sizes(&mut self, field: usize) -> [Value; 3] {
        [0, 1, 2].map(|index| load(self.b, Type::I64, self.range, field + index * size_of::<u64>()))
    }

    /// The global id, less the offset.
    fn position(&mut self) -> [Value; 3] {
        let ty = self.b.module.types.vector(self.b.module.size_type(), 3);
        let (ids, offset) =
            (self.b.push(Op::BuiltIn(BuiltIn::GlobalInvocationId), ty, &[]), self.sizes(FIELDS[0]));
        [0, 1, 2].map(|index| {
            let id = self.b.extract(ids, index);
            let id = self.b.zext_or_trunc(id, Type::I64);
            self.b.binary(BinaryOp::Sub, id, offset[index as usize])
        })
    }

    fn answer(&mut self, variable: BuiltIn) -> Vec<Value> {
        let [offset, global, local] = FIELDS;
        match variable {
            BuiltIn::GlobalOffset => self.sizes(offset).into(),
            BuiltIn::GlobalSize => self.sizes(global).into(),
            BuiltIn::EnqueuedWorkgroupSize => self.sizes(local).into(),
            BuiltIn::NumWorkgroups => {
                let pairs = self.sizes(global).into_iter().zip(self.sizes(local));
                pairs.map(|(global, local)| divide_rounding_up(self.b, global, local)).collect()
            }
            BuiltIn::WorkgroupId => {
                let pairs = self.position().into_iter().zip(self.sizes(local));
                pairs.map(|(position, local)| self.b.binary(BinaryOp::UDiv, position, local)).collect()
            }
            BuiltIn::GlobalLinearId => {
                let ([x, y, z], [width, height, _]) = (self.position(), self.sizes(global));
                vec![[(height, y), (width, x)].into_iter().fold(z, |outer, (size, position)| {
                    let start = self.b.binary(BinaryOp::Mul, outer, size);
                    self.b.binary(BinaryOp::Add, start, position)
                })]
            }
            BuiltIn::NumEnqueuedSubgroups => {
                let ([x, y, z], b) = (self.sizes(local), &mut *self.b);
                let items =
                    [y, z].into_iter().fold(x, |product, size| b.binary(BinaryOp::Mul, product, size));
                let size = b.push(Op::BuiltIn(BuiltIn::SubgroupMaxSize), Type::I32, &[]);
                let size = b.zext_or_trunc(size, Type::I64);
                vec![divide_rounding_up(b, items, size)]
            }
            _ => unreachable!("`{}` is the same in a piece", variable.name()),
        }
    }
}
