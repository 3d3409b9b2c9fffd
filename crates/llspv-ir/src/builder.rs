//! Appends instructions to a block, working out their types.

use llspv_grammar::{Opcode, OpenClStd};

use crate::{
    Access, AddressSpace, Align, BinaryOp, Block, Body, CastOp, Flags, FloatPredicate, FuncId, Inst,
    IntPredicate, Intrinsic, Md, Module, Op, Operands, Pos, Type, Value,
};

/// Builds at the end of one block at a time. It checks nothing: the verifier does.
pub struct Builder<'a> {
    pub module: &'a Module,
    pub body: &'a mut Body,
    /// What new instructions give as their place in the input.
    pub pos: Pos,
    /// What new instructions give as their debug location.
    pub location: Option<Md>,
    pub(crate) block: Block,
    /// Allocations that go to the top of the entry block when the builder is dropped.
    locals: Vec<Inst>,
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        if let Some(&entry) = self.body.layout.first().filter(|_| !self.locals.is_empty()) {
            self.body.blocks[entry].splice(0..0, self.locals.drain(..));
        }
    }
}

impl<'a> Builder<'a> {
    /// Starts a new block at the end of the layout; in a new body, that is the entry.
    pub fn new(module: &'a Module, body: &'a mut Body) -> Self {
        let block = body.add_block();
        body.layout.push(block);
        Self::at_end(module, body, block)
    }

    pub fn at_end(module: &'a Module, body: &'a mut Body, block: Block) -> Self {
        Self { module, body, pos: Pos::UNKNOWN, location: None, block, locals: Vec::new() }
    }

    /// The block being built.
    pub fn block(&self) -> Block {
        self.block
    }

    /// Goes on in `block`, a new one from [`Body::add_block`], which becomes the last of the layout.
    pub fn start_block(&mut self, block: Block) {
        self.body.layout.push(block);
        self.block = block;
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.body.type_of(self.module, value)
    }

    /// See [`Types::is_int`](crate::Types::is_int).
    pub fn is_int(&self, value: Value) -> bool {
        self.module.types.is_int(self.type_of(value))
    }

    pub fn is_pointer(&self, value: Value) -> bool {
        self.module.types.is_pointer(self.type_of(value))
    }

    /// A copy of an instruction's operands.
    pub fn operands(&self, inst: Inst) -> Operands {
        Operands::from_slice(self.body.operands(inst))
    }

    /// The value of an integer constant of up to 64 bits, zero-extended.
    pub fn as_int(&self, value: Value) -> Option<u64> {
        self.module.as_int(value.as_const()?)
    }

    #[inline(always)]
    pub fn add(&mut self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Inst {
        let inst = self.body.add_placed(op, ty, flags, (self.pos, self.location), operands);
        self.body.blocks[self.block].push(inst);
        inst
    }

    /// Any instruction, without flags.
    #[inline]
    pub fn push(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.add(op, Flags::empty(), ty, operands).into()
    }
}

/// Constants.
impl Builder<'_> {
    /// See [`Module::int`].
    pub fn int(&self, ty: Type, value: u64) -> Value {
        self.module.int(ty, value).into()
    }

    /// See [`Module::signed`].
    pub fn signed(&self, ty: Type, value: i64) -> Value {
        self.module.signed(ty, value).into()
    }

    pub fn i32(&self, value: u32) -> Value {
        self.module.i32(value).into()
    }

    /// See [`Module::float`].
    pub fn float(&self, ty: Type, value: f64) -> Value {
        self.module.float(ty, value).into()
    }

    pub fn null(&self, ty: Type) -> Value {
        self.module.null(ty).into()
    }

    pub fn undef(&self, ty: Type) -> Value {
        self.module.undef(ty).into()
    }
}

/// Arithmetic and casts.
impl Builder<'_> {
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.push(Op::Binary(op), self.type_of(left), &[left, right])
    }

    /// An integer operation with a constant on the right.
    pub fn binary_int(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        self.binary(op, left, self.int(self.type_of(left), right))
    }

    pub fn not(&mut self, value: Value) -> Value {
        self.binary(BinaryOp::Xor, value, self.signed(self.type_of(value), -1))
    }

    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.push(Op::ICmp(predicate), self.bools_like(left), &[left, right])
    }

    /// A comparison with a constant on the right.
    pub fn icmp_int(&mut self, predicate: IntPredicate, left: Value, right: u64) -> Value {
        self.icmp(predicate, left, self.int(self.type_of(left), right))
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        self.push(Op::FCmp(predicate), self.bools_like(left), &[left, right])
    }

    /// `i1`, or a vector of it if `value` is a vector.
    pub fn bools_like(&self, value: Value) -> Type {
        self.module.types.shaped_like(self.type_of(value), Type::BOOL)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.push(Op::Select, self.type_of(if_true), &[condition, if_true, if_false])
    }

    /// `x` if it stands in that relation to `y`, and otherwise `y`.
    pub fn keep_if(&mut self, predicate: IntPredicate, x: Value, y: Value) -> Value {
        let holds = self.icmp(predicate, x, y);
        self.select(holds, x, y)
    }

    /// A cast, or `value` itself if it has the type already.
    #[inline]
    pub fn cast(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty { value } else { self.push(Op::Cast(op), ty, &[value]) }
    }

    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        self.cast(CastOp::Bitcast, value, ty)
    }

    pub fn zext_or_trunc(&mut self, value: Value, ty: Type) -> Value {
        self.resize(CastOp::ZExt, value, ty)
    }

    /// As [`zext_or_trunc`](Self::zext_or_trunc), but a constant stays a constant.
    pub fn resize_int(&mut self, value: Value, ty: Type) -> Value {
        match self.as_int(value) {
            Some(number) => self.int(ty, number),
            None => self.zext_or_trunc(value, ty),
        }
    }

    pub fn sext_or_trunc(&mut self, value: Value, ty: Type) -> Value {
        self.resize(CastOp::SExt, value, ty)
    }

    fn resize(&mut self, extend: CastOp, value: Value, ty: Type) -> Value {
        let types = &self.module.types;
        let narrows = types.int_bits(ty) < types.int_bits(self.type_of(value));
        self.cast(if narrows { CastOp::Trunc } else { extend }, value, ty)
    }

    /// The address space of a pointer; private for any other value.
    pub fn space_of(&self, pointer: Value) -> AddressSpace {
        self.module.types.space(self.type_of(pointer)).unwrap_or_default()
    }

    /// `pointer` as a pointer to `pointee`. This is how an operand of [`Op::Spirv`] or [`Op::OpenCl`] states
    /// the type that it needs; the cast goes away if the pointer turns out to have that type.
    pub fn point_to(&mut self, pointer: Value, pointee: Type) -> Value {
        self.bitcast(pointer, self.module.types.pointer_to(pointee, self.space_of(pointer)))
    }

    /// `pointer` in another address space, with the same pointee.
    pub fn move_to_space(&mut self, pointer: Value, space: AddressSpace) -> Value {
        let pointee = self.module.types.pointee(self.type_of(pointer)).unwrap_or(Type::I8);
        self.cast(CastOp::AddrSpaceCast, pointer, self.module.types.pointer_to(pointee, space))
    }
}

/// Memory.
impl Builder<'_> {
    /// A private variable, allocated in the entry block.
    pub fn local(&mut self, ty: Type, align: Align) -> Value {
        let pointer = self.module.types.pointer_to(ty, AddressSpace::PRIVATE);
        let inst = self.body.add_inst(Op::Alloca { ty, align: Some(align) }, pointer, &[]);
        self.body[inst].pos = self.pos;
        self.locals.push(inst);
        inst.into()
    }

    pub fn load(&mut self, ty: Type, pointer: Value, align: Align) -> Value {
        self.push(Op::Load(Access::plain(Some(align))), ty, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value, align: Align) {
        self.push(Op::Store(Access::plain(Some(align))), Type::VOID, &[pointer, value]);
    }

    /// A load with the natural alignment of `ty`.
    pub fn load_aligned(&mut self, ty: Type, pointer: Value) -> Value {
        self.load(ty, pointer, self.module.align_of(ty))
    }

    /// A store with the natural alignment of the value's type.
    pub fn store_aligned(&mut self, pointer: Value, value: Value) -> Value {
        let access = Access::plain(Some(self.module.align_of(self.type_of(value))));
        self.push(Op::Store(access), Type::VOID, &[pointer, value])
    }

    /// `value` after a trip through a volatile variable, across which no optimiser reasons.
    pub fn hide_from_optimiser(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let align = self.module.align_of(ty);
        let (variable, access) = (self.local(ty, align), Access::plain(Some(align)));
        self.add(Op::Store(access), Flags::VOLATILE, Type::VOID, &[variable, value]);
        self.add(Op::Load(access), Flags::VOLATILE, ty, &[variable]).into()
    }

    /// Neither LLVM nor SPIR-V has a cast to or from a handle, so the bits go through a variable. The other type is a
    /// handle, a pointer or an integer of any width.
    pub fn reinterpret_handle(&mut self, value: Value, ty: Type) -> Value {
        let word = self.module.size_type();
        let align = self.module.align_of(word);
        let value = if self.type_of(value).has_ints() { self.zext_or_trunc(value, word) } else { value };
        let variable = self.local(self.type_of(value), align);
        self.store(variable, value, align);
        let loaded = self.load(if ty.has_ints() { word } else { ty }, variable, align);
        self.zext_or_trunc(loaded, ty)
    }

    /// A `getelementptr` on one pointer, without `inbounds`.
    pub fn gep(&mut self, source: Type, pointer: Value, indices: &[Value]) -> Value {
        let pointee = self.module.gep_pointee(source, indices).unwrap_or(Type::I8);
        let ty = self.module.types.pointer_to(pointee, self.space_of(pointer));
        let operands: Operands = [pointer].iter().chain(indices).copied().collect();
        self.push(Op::Gep { source }, ty, &operands)
    }

    /// The address `bytes` past `pointer`.
    pub fn offset(&mut self, pointer: Value, bytes: u64) -> Value {
        if bytes == 0 {
            pointer
        } else {
            self.gep(Type::I8, pointer, &[self.int(self.module.size_type(), bytes)])
        }
    }
}

/// Vectors and aggregates.
impl Builder<'_> {
    /// One lane of a vector or one member of an aggregate. Of a constant, it is a constant.
    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        if let Some(element) = whole.as_const().and_then(|whole| self.module.element(whole, index.into())) {
            return element.into();
        }
        let (types, ty) = (&self.module.types, self.type_of(whole));
        let op = if types.is_aggregate(ty) { Op::ExtractValue } else { Op::ExtractElement };
        self.push(op, types.member(ty, index.into()).unwrap_or(ty), &[whole, self.i32(index)])
    }

    /// `whole` with one lane or member replaced.
    pub fn insert(&mut self, whole: Value, part: Value, index: u32) -> Value {
        let ty = self.type_of(whole);
        let op = if self.module.types.is_aggregate(ty) { Op::InsertValue } else { Op::InsertElement };
        self.push(op, ty, &[whole, part, self.i32(index)])
    }

    /// A vector or aggregate from all its parts.
    pub fn compose(&mut self, ty: Type, parts: &[Value]) -> Value {
        (0..).zip(parts).fold(self.undef(ty), |whole, (index, &part)| self.insert(whole, part, index))
    }

    /// Picks lanes of two vectors, those of the second numbered after those of the first.
    pub fn shuffle(
        &mut self,
        first: Value,
        second: Value,
        lanes: impl IntoIterator<Item = Option<u32>>,
    ) -> Value {
        let (module, mask) = (self.module, self.module.shuffle_mask(lanes));
        let ty = module.types.shaped_like(module.constant(mask).ty, module.types.scalar(self.type_of(first)));
        self.push(Op::ShuffleVector, ty, &[first, second, mask.into()])
    }

    /// `scalar` in as many lanes as `shape` has; `scalar` itself if `shape` is no vector.
    pub fn splat(&mut self, scalar: Value, shape: Type) -> Value {
        let Some(len) = self.module.types.lanes(shape) else { return scalar };
        let ty = self.module.types.vector(self.type_of(scalar), len);
        if let Some(constant) = scalar.as_const() {
            return self.module.splat(ty, constant).into();
        }
        let first = self.insert(self.undef(ty), scalar, 0);
        self.shuffle(first, self.undef(ty), (0..len).map(|_| Some(0)))
    }
}

/// Calls and control flow.
impl Builder<'_> {
    /// A direct call, with the callee's convention and attributes.
    pub fn call(&mut self, callee: FuncId, arguments: &[Value]) -> Value {
        let function = &self.module.functions[callee];
        let op = Op::Call { convention: function.convention, attributes: function.attributes };
        let mut operands = Operands::new();
        operands.push(function.address().into());
        arguments.iter().for_each(|&argument| operands.push(argument));
        self.push(op, self.module.signature(callee).result, &operands)
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, ty: Type, operands: &[Value]) -> Value {
        self.push(Op::Intrinsic(intrinsic), ty, operands)
    }

    pub fn spirv(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        self.push(Op::Spirv(opcode), ty, operands)
    }

    pub fn opencl(&mut self, instruction: OpenClStd, ty: Type, operands: &[Value]) -> Value {
        self.push(Op::OpenCl(instruction), ty, operands)
    }

    /// A phi. For a loop, give it its operands later, with [`Body::set_operands`].
    pub fn phi(&mut self, ty: Type, incoming: &[(Value, Block)]) -> Inst {
        let operands: Operands = incoming.iter().flat_map(|&(value, block)| [value, block.into()]).collect();
        self.add(Op::Phi, Flags::empty(), ty, &operands)
    }

    pub fn jump(&mut self, target: Block) {
        self.push(Op::Jump, Type::VOID, &[target.into()]);
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        self.push(Op::Branch, Type::VOID, &[condition, if_true.into(), if_false.into()]);
    }

    pub fn ret(&mut self, value: Option<Value>) {
        self.push(Op::Return, Type::VOID, value.as_slice());
    }

    /// Returns what a call gave, which may be nothing.
    pub fn ret_result(&mut self, call: Value) {
        self.ret((self.type_of(call) != Type::VOID).then_some(call));
    }
}

impl Module {
    /// The mask of a `shufflevector` that picks these lanes.
    pub fn shuffle_mask(&self, lanes: impl IntoIterator<Item = Option<u32>>) -> crate::Const {
        let lane = |lane: Option<u32>| lane.map_or_else(|| self.undef(Type::I32), |lane| self.i32(lane));
        let mask: Box<[_]> = lanes.into_iter().map(lane).collect();
        self.aggregate(self.types.vector(Type::I32, mask.len() as u32), mask)
    }

    /// What a `getelementptr` with these indices points to; `None` if they do not fit `source`.
    #[inline]
    pub fn gep_pointee(&self, source: Type, indices: &[impl Into<Value> + Copy]) -> Option<Type> {
        if let [_, inner @ ..] = indices
            && !inner.is_empty()
        {
            self.indexed_type(source, inner)
        } else {
            Some(source)
        }
    }

    /// The offset of a `getelementptr`: its constant part, and each other index with its stride.
    pub fn offset_terms(&self, source: Type, indices: &[Value]) -> (u64, Vec<(Value, u64)>) {
        let (mut fixed, mut varying, mut ty) = (0u64, Vec::new(), source);
        for (position, &index) in indices.iter().enumerate() {
            let known = index.as_const().and_then(|index| self.as_signed(index)).map(i64::cast_unsigned);
            let outer = ty;
            if position > 0 {
                ty = self.types.member(outer, known.unwrap_or(0)).unwrap_or(outer);
            }
            let member =
                known.filter(|_| position > 0).and_then(|it| self.member_offsets(outer).get(it as usize));
            match (member, known) {
                (Some(&offset), _) => fixed = fixed.wrapping_add(offset),
                (None, Some(known)) => fixed = fixed.wrapping_add(known.wrapping_mul(self.size_of(ty))),
                (None, None) => varying.push((index, self.size_of(ty))),
            }
        }
        (fixed, varying)
    }

    /// The type of the part of `ty` that `indices` lead to; `None` if they do not fit it.
    pub fn indexed_type(&self, ty: Type, indices: &[impl Into<Value> + Copy]) -> Option<Type> {
        indices.iter().try_fold(ty, |ty, &index| match ty.is_struct() {
            true => {
                let member = self.as_signed(self.as_splat(index.into().as_const()?)?)?;
                self.types.member(ty, member.try_into().ok()?)
            }
            false => self.types.member(ty, 0),
        })
    }
}
