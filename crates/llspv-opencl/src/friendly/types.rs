//! The specification's rules on the types of each instruction. A call of a `__spirv_*` function that
//! breaks them stays a call, which a later pass refuses.
//!
//! A call with the wrong number of operands matches no rule here, and the emitter refuses it by the grammar.
//! Pointees need no rules, since lowering gives each pointer the one that its instruction wants.

use llspv_grammar::Opcode::{self, *};
use llspv_grammar::{Class, GroupOperation, MemorySemantics, Operand, OperandKind, Scope, StorageClass};
use llspv_ir::{AddressSpace, Builder, FloatKind, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::signature::Signature;
use crate::builtins::memory::named_storage_class;
use crate::builtins::{atomics, images};
use crate::calls::ORDER_BITS;
use crate::handles::Handle;
use crate::values::TypesExt;

const FOR_SHADERS: MemorySemantics = MemorySemantics::UNIFORM_MEMORY
    .union(MemorySemantics::OUTPUT_MEMORY)
    .union(MemorySemantics::MAKE_AVAILABLE)
    .union(MemorySemantics::MAKE_VISIBLE)
    .union(MemorySemantics::VOLATILE);

/// `SPV_KHR_bfloat16` lets the type be moved, converted and used in dot and matrix products, and no more.
fn takes_bfloat(opcode: Opcode) -> bool {
    matches!(opcode, Dot | Select | CooperativeMatrixMulAddKHR)
        || !matches!(opcode.class(), Class::Arithmetic | Class::RelationalAndLogical | Class::NonUniform)
            && opcode != GroupNonUniformRotateKHR
}

pub(super) fn check_types(b: &Builder, opcode: Opcode, result: Type, values: &[Value]) -> bool {
    let operands: SmallVec<[Type; 8]> = values.iter().map(|&value| b.type_of(value)).collect();
    let call = Signature { b, module: b.module, types: &b.module.types, opcode, result, values };
    let is_sound = |(operand, &value): (&Operand, &Value)| {
        let is_word =
            |fits: fn(u64) -> bool| b.type_of(value) == Type::I32 && b.as_int(value).is_none_or(fits);
        match operand.kind {
            OperandKind::IdScope if opcode.class() == Class::NonUniform => {
                is_word(|scope| scope == Scope::Subgroup as u64)
            }
            OperandKind::IdScope if opcode == GroupNonUniformRotateKHR => {
                is_word(|scope| scope == Scope::Subgroup as u64 || scope == Scope::Workgroup as u64)
            }
            OperandKind::IdScope => is_word(|scope| scope <= Scope::Invocation as u64),
            OperandKind::IdMemorySemantics => is_word(|bits| {
                (bits as u32 & ORDER_BITS).count_ones() <= 1 && bits as u32 & FOR_SHADERS.bits() == 0
            }),
            _ => true,
        }
    };
    let is_bfloat = |&ty: &Type| call.types.float_kind(ty) == Some(FloatKind::BFloat);
    opcode.operands().iter().zip(values).all(is_sound)
        && (takes_bfloat(opcode) || !operands.iter().chain([&result]).any(is_bfloat))
        && match opcode.class() {
            Class::Arithmetic | Class::Bit | Class::RelationalAndLogical | Class::Conversion => {
                check_computation(b, opcode, result, values)
            }
            Class::Composite => call.composite(&operands),
            Class::Memory => call.memory(&operands),
            Class::Atomic => atomics::fits(b, opcode, result, values),
            Class::Image => images::fits(b, opcode, result, values),
            Class::Group | Class::NonUniform => call.group(&operands),
            Class::Pipe | Class::DeviceSideEnqueue => call.pipe_or_event(&operands),
            _ => call.other(&operands),
        }
}

/// For arithmetic, a comparison or a conversion, on any type of number.
pub(super) fn check_computation(b: &Builder, opcode: Opcode, result: Type, values: &[Value]) -> bool {
    let operands: SmallVec<[Type; 8]> = values.iter().map(|&value| b.type_of(value)).collect();
    let call = Signature { b, module: b.module, types: &b.module.types, opcode, result, values };
    match opcode.class() {
        Class::RelationalAndLogical => call.relation(&operands),
        Class::Conversion => call.conversion(&operands),
        _ => call.arithmetic(&operands),
    }
}

/// The rules, by the sections of the specification.
impl Signature<'_> {
    fn arithmetic(&self, operands: &[Type]) -> bool {
        let result = self.result;
        let all_like_result = |operands: &[Type]| operands.iter().all(|&ty| ty == result);
        let plain_ints = self.ints(result) && !self.is_matrix(result);
        match (self.opcode, operands) {
            (SNegate | IAdd | ISub | IMul | UDiv | SDiv, _) => self.ints(result) && all_like_result(operands),
            (FNegate | FAdd | FSub | FMul | FDiv, _) => self.floats(result) && all_like_result(operands),
            (UMod | SRem | SMod | BitwiseOr | BitwiseXor | BitwiseAnd | Not | BitReverse, _) => {
                plain_ints && all_like_result(operands)
            }
            (FRem | FMod | FmaKHR, _) => self.types.has_floats(result) && all_like_result(operands),
            (ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic, &[base, amount]) => {
                plain_ints && base == result && self.ints(amount) && self.is_shaped_like_result(amount)
            }
            (BitwiseFunctionINTEL, &[ref bits @ .., table]) => {
                plain_ints && all_like_result(bits) && table == Type::I32 && self.constant(3).is_some()
            }
            (BitFieldInsert | BitFieldSExtract | BitFieldUExtract, &[ref bits @ .., offset, count]) => {
                plain_ints && all_like_result(bits) && self.int(offset) && self.int(count)
            }
            (BitCount, &[bits]) => plain_ints && self.ints(bits) && self.is_shaped_like_result(bits),
            (VectorTimesScalar, &[vector, scalar]) => {
                self.is_vector(result)
                    && self.floats(result)
                    && [vector, scalar] == [result, self.element(result)]
            }
            (MatrixTimesScalar, &[matrix, scalar]) => {
                self.is_matrix(result) && [matrix, scalar] == [result, self.element(result)]
            }
            (Dot, &[left, right]) => {
                self.is_vector(left) && self.floats(left) && [right, result] == [left, self.element(left)]
            }
            (IAddCarry | ISubBorrow | UMulExtended | SMulExtended, &[left, right]) => {
                self.types.has_ints(left)
                    && left == right
                    && self.types.as_struct(result).is_some_and(|pair| pair.members() == [left; 2])
            }
            (SDot | UDot | SUDot, &[left, right, ref format @ ..]) => self.integer_dot(left, right, format),
            (SDotAccSat | UDotAccSat | SUDotAccSat, &[left, right, sum, ref format @ ..]) => {
                sum == result && self.integer_dot(left, right, format)
            }
            (CooperativeMatrixMulAddKHR, &[a, b, c, ..]) => self.matrix_product([a, b, c, result]),
            _ => true,
        }
    }

    /// M by K times K by N, plus M by N. A matrix's parameters are its scope, rows, columns and use.
    fn matrix_product(&self, matrices: [Type; 4]) -> bool {
        let parameters =
            |ty| self.types.as_target(ty).filter(|_| self.is_matrix(ty)).map_or(&[][..], |it| &it.ints);
        let [&[scope, m, k, 0], b, c, result @ &[_, _, n, _]] = matrices.map(parameters) else {
            return false;
        };
        b == [scope, k, n, 1] && c == [scope, m, n, 2] && result == c
    }

    fn integer_dot(&self, left: Type, right: Type, format: &[Type]) -> bool {
        let is_packed = !format.is_empty();
        let (fits, bits) = match is_packed {
            true => (left == Type::I32, 8),
            false => (self.is_vector(left) && self.ints(left), self.width(left)),
        };
        fits && left == right && self.int(self.result) && self.width(self.result) >= bits
    }

    /// Results and operands that must be booleans have already been converted.
    fn relation(&self, operands: &[Type]) -> bool {
        let Some(&first) = operands.first() else { return true };
        let is_uniform = self.is_shaped_like_result(first) && operands.iter().all(|&ty| ty == first);
        match (self.opcode, operands) {
            (Any | All, _) => self.is_vector(first) && self.result == Type::BOOL,
            (Select, &[condition, ref choices @ ..]) => {
                (condition == Type::BOOL || self.is_shaped_like_result(condition))
                    && choices.iter().all(|&ty| ty == self.result)
            }
            (LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot, _) => is_uniform,
            (IEqual | INotEqual | UGreaterThan | SGreaterThan | ULessThan | SLessThan, _)
            | (UGreaterThanEqual | SGreaterThanEqual | ULessThanEqual | SLessThanEqual, _) => {
                is_uniform && self.ints(first)
            }
            _ => is_uniform && self.floats(first),
        }
    }

    fn conversion(&self, operands: &[Type]) -> bool {
        use AddressSpace as Space;
        let (Some(&from), to) = (operands.first(), self.result) else { return true };
        let is_named = |ty| matches!(self.space(ty), Some(Space::PRIVATE | Space::GLOBAL | Space::LOCAL));
        let is_generic = |ty| self.space(ty) == Some(Space::GENERIC);
        let element_kinds_fit = match self.opcode {
            ConvertFToU | ConvertFToS => self.floats(from) && self.ints(to),
            ConvertSToF | ConvertUToF => self.ints(from) && self.floats(to),
            UConvert | SConvert => self.ints(from) && self.ints(to) && from != to,
            SatConvertSToU | SatConvertUToS => self.types.has_ints(from) && self.types.has_ints(to),
            FConvert => self.floats(from) && self.floats(to) && from != to,
            ConvertFToBF16INTEL => [from, to].map(|ty| self.element(ty)) == [Type::FLOAT, Type::I16],
            ConvertBF16ToFINTEL => [from, to].map(|ty| self.element(ty)) == [Type::I16, Type::FLOAT],
            RoundFToTF32INTEL => self.element(from) == Type::FLOAT && from == to,
            ConvertPtrToU => self.types.space(from).is_some() && self.ints(to),
            ConvertUToPtr => self.ints(from) && self.types.space(to).is_some(),
            PtrCastToGeneric => is_named(from) && is_generic(to),
            GenericCastToPtr => is_generic(from) && is_named(to),
            GenericCastToPtrExplicit => {
                let class = self.constant(1).and_then(|word| StorageClass::from_word(word.try_into().ok()?));
                is_generic(from) && class.is_some() && class == self.space(to).and_then(named_storage_class)
            }
            Bitcast => return self.bitcast(from, to),
            _ => return true,
        };
        element_kinds_fit && self.is_shaped_like_result(from)
    }

    fn bitcast(&self, from: Type, to: Type) -> bool {
        match (self.space(from), self.space(to)) {
            (None, None) if self.is_matrix(from) || self.is_matrix(to) => {
                self.is_shaped_like_result(from) && self.width(from) == self.width(to)
            }
            (None, None) => {
                self.numbers(from) && self.numbers(to) && self.module.bits_of(from) == self.module.bits_of(to)
            }
            (Some(from), Some(to)) => from == to,
            _ => [from, to].contains(&self.module.size_type()),
        }
    }

    fn composite(&self, operands: &[Type]) -> bool {
        let (types, result) = (self.types, self.result);
        let has_lanes_of_result = |ty| self.is_vector(ty) && self.element(ty) == self.element(result);
        match (self.opcode, operands) {
            (VectorExtractDynamic, &[vector, index]) => {
                self.is_vector(vector) && self.element(vector) == result && self.int(index)
            }
            (VectorInsertDynamic, &[vector, lane, index]) => {
                self.is_vector(result) && [vector, lane] == [result, self.element(result)] && self.int(index)
            }
            (VectorShuffle, &[first, second, ref picks @ ..]) => {
                let lanes = [first, second].map(|ty| types.member_count(ty).unwrap_or(0));
                let exists = |lane| lane < lanes[0] + lanes[1] || lane == u32::MAX.into();
                [first, second, result].into_iter().all(has_lanes_of_result)
                    && types.member_count(result) == Some(picks.len() as u64)
                    && (2..operands.len()).all(|operand| self.constant(operand).is_some_and(exists))
            }
            (CompositeConstruct, _) if self.is_matrix(result) => operands == [self.element(result)],
            (CompositeConstruct, [_, _, ..]) if self.is_vector(result) => {
                operands.iter().all(|&ty| types.scalar(ty) == self.element(result))
                    && Some(operands.iter().map(|&ty| types.member_count(ty).unwrap_or(1)).sum())
                        == types.member_count(result)
            }
            (CompositeConstruct, _) => {
                types.is_aggregate(result)
                    && types.member_count(result) == Some(operands.len() as u64)
                    && (0..).zip(operands).all(|(index, &ty)| types.member(result, index) == Some(ty))
            }
            (CompositeExtract, &[whole, ..]) => self.part(whole, 1) == Some(result),
            (CompositeInsert, &[part, whole, ..]) => whole == result && self.part(whole, 2) == Some(part),
            (CopyObject, &[value]) => value == result,
            (CooperativeMatrixConstructCheckedINTEL, &[ref bounds @ .., value]) => {
                self.is_matrix(result)
                    && bounds.iter().all(|&ty| self.int(ty))
                    && self.element(value) == value
            }
            (CooperativeMatrixGetElementCoordINTEL, &[matrix, index]) => {
                result == types.vector(Type::I32, 2) && self.is_matrix(matrix) && self.int(index)
            }
            (CooperativeMatrixApplyFunctionINTEL, &[object, matrix]) => {
                self.is_matrix(result) && types.is_pointer(object) && self.is_matrix(matrix)
            }
            _ => true,
        }
    }

    fn memory(&self, operands: &[Type]) -> bool {
        use AddressSpace as Space;
        let (types, result) = (self.types, self.result);
        let all_int = |operands: &[Type]| operands.iter().all(|&ty| self.int(ty));
        let is_storable = |ty| self.numbers(ty) || types.is_pointer(ty) || ty.is_handle();
        let holds_matrix = |pointer| matches!(self.space(pointer), Some(space) if space != Space::PRIVATE);
        let has_layout = |operand: usize| {
            operands.get(operand) == Some(&Type::I32)
                && self.values[operand].as_const().is_some()
                && operands.get(operand + 1).is_some_and(|&stride| self.int(stride))
        };
        match (self.opcode, operands) {
            (Load, &[pointer, ..]) => types.is_pointer(pointer) && is_storable(result),
            (Store, &[pointer, value, ..]) => self.is_writable(pointer) && is_storable(value),
            (CopyMemory, &[target, source, ..]) => self.is_writable(target) && types.is_pointer(source),
            (CopyMemorySized, &[target, source, size, ..]) => {
                self.is_writable(target)
                    && types.is_pointer(source)
                    && self.int(size)
                    && self.constant(2) != Some(0)
            }
            (AccessChain | InBoundsAccessChain, &[base, ref indices @ ..]) => {
                types.is_pointer(base) && self.space(base) == self.space(result) && all_int(indices)
            }
            (GenericPtrMemSemantics, &[pointer]) => {
                self.space(pointer) == Some(Space::GENERIC) && result == Type::I32
            }
            (PtrEqual | PtrNotEqual | PtrDiff, &[left, right]) => {
                types.is_pointer(left)
                    && self.space(left) == self.space(right)
                    && if self.opcode == PtrDiff { self.int(result) } else { result == Type::BOOL }
            }
            (UntypedPrefetchKHR, &[pointer, ref numbers @ ..]) => {
                self.space(pointer) == Some(Space::GLOBAL) && all_int(numbers)
            }
            (CooperativeMatrixLoadKHR, &[pointer, ..]) => {
                self.is_matrix(result) && holds_matrix(pointer) && has_layout(1)
            }
            (CooperativeMatrixStoreKHR, &[pointer, matrix, ..]) => {
                self.is_matrix(matrix) && holds_matrix(pointer) && self.is_writable(pointer) && has_layout(2)
            }
            (CooperativeMatrixLoadCheckedINTEL, &[pointer, ref numbers @ ..]) => {
                self.is_matrix(result) && holds_matrix(pointer) && all_int(numbers) && has_layout(3)
            }
            (CooperativeMatrixStoreCheckedINTEL, &[pointer, x, y, matrix, ref numbers @ ..]) => {
                self.is_matrix(matrix)
                    && holds_matrix(pointer)
                    && all_int(&[x, y])
                    && all_int(numbers)
                    && has_layout(4)
            }
            (CooperativeMatrixPrefetchINTEL, &[pointer, ref numbers @ ..]) => {
                holds_matrix(pointer) && all_int(numbers)
            }
            _ => true,
        }
    }

    fn group(&self, operands: &[Type]) -> bool {
        let (types, result) = (self.types, self.result);
        let is_value = |ty| (self.numbers(ty) || self.bools(ty)) && !self.is_matrix(ty);
        let is_ballot = |ty| ty == types.vector(Type::I32, 4);
        let is_cluster = |operand: usize| {
            operand >= operands.len() || self.constant(operand).is_some_and(u64::is_power_of_two)
        };
        let is_block = |pointer, data| types.is_pointer(pointer) && is_value(data) && !self.bools(data);
        let is_image_block = |image, coordinate, data| {
            matches!(Handle::of(self.module, image), Some(Handle::Image(_)))
                && coordinate == types.vector(Type::I32, 2)
                && is_value(data)
        };
        if let (Some(holds), &[_, _, value, ref cluster @ ..]) = (self.reduces(), operands) {
            let operation = self.constant(1).and_then(|word| GroupOperation::from_word(word as u32));
            return holds(self, result)
                && is_value(result)
                && value == result
                && cluster.is_empty() != (operation == Some(GroupOperation::ClusteredReduce))
                && is_cluster(3);
        }
        match (self.opcode, operands) {
            (GroupNonUniformElect, _) => result == Type::BOOL,
            (GroupAll | GroupAny | GroupNonUniformAll | GroupNonUniformAny, &[_, predicate]) => {
                [result, predicate] == [Type::BOOL; 2]
            }
            (GroupNonUniformAllEqual, &[_, value]) => result == Type::BOOL && is_value(value),
            (GroupNonUniformBroadcastFirst, &[_, value]) => is_value(value) && value == result,
            (GroupBroadcast, &[_, value, id]) => {
                is_value(value) && value == result && types.has_ints(id) && types.lanes(id) <= Some(3)
            }
            (GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap, &[_, value, _]) => {
                is_value(value) && value == result && self.constant(2).is_some()
            }
            (GroupNonUniformBroadcast, &[_, value, id])
            | (GroupNonUniformShuffle | GroupNonUniformShuffleXor, &[_, value, id])
            | (GroupNonUniformShuffleUp | GroupNonUniformShuffleDown, &[_, value, id])
            | (GroupNonUniformRotateKHR, &[_, value, id, ..])
            | (SubgroupShuffleINTEL | SubgroupShuffleXorINTEL, &[value, id]) => {
                is_value(value) && value == result && self.int(id) && is_cluster(3)
            }
            (SubgroupShuffleDownINTEL | SubgroupShuffleUpINTEL, &[first, second, delta]) => {
                is_value(result) && [first, second] == [result; 2] && self.int(delta)
            }
            (GroupNonUniformBallot, &[_, predicate]) => is_ballot(result) && predicate == Type::BOOL,
            (
                GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract,
                &[_, ballot, ref index @ ..],
            ) => result == Type::BOOL && is_ballot(ballot) && index.iter().all(|&ty| self.int(ty)),
            (GroupNonUniformBallotBitCount, &[.., ballot])
            | (GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB, &[.., ballot]) => {
                self.int(result) && is_ballot(ballot)
            }
            (GroupAsyncCopy, &[_, target, source, count, stride, event])
            | (UntypedGroupAsyncCopyKHR, &[_, target, source, _, count, stride, event, ..]) => {
                types.are_ends_of_copy([target, source])
                    && [count, stride] == [self.module.size_type(); 2]
                    && self.is(event, Handle::Event)
                    && result == event
            }
            (GroupWaitEvents, &[_, count, events]) => count == Type::I32 && types.is_pointer(events),
            (SubgroupBlockReadINTEL, &[pointer]) => is_block(pointer, result),
            (SubgroupBlockWriteINTEL | SubgroupBlockPrefetchINTEL, &[pointer, data, ..]) => {
                is_block(pointer, data)
            }
            (SubgroupImageBlockReadINTEL, &[image, coordinate]) => is_image_block(image, coordinate, result),
            (SubgroupImageMediaBlockReadINTEL, &[image, coordinate, width, height]) => {
                is_image_block(image, coordinate, result) && [width, height] == [Type::I32; 2]
            }
            (SubgroupImageMediaBlockWriteINTEL, &[image, coordinate, width, height, data]) => {
                is_image_block(image, coordinate, data) && [width, height] == [Type::I32; 2]
            }
            (SubgroupImageBlockWriteINTEL, &[image, coordinate, data]) => {
                is_image_block(image, coordinate, data)
            }
            _ => true,
        }
    }

    /// What a reduction or a scan works on.
    fn reduces(&self) -> Option<fn(&Self, Type) -> bool> {
        let name = self.opcode.short_name();
        let has_operation = self.opcode.operands().get(1)?.kind == OperandKind::GroupOperation;
        if !has_operation || self.opcode == GroupNonUniformBallotBitCount {
            return None;
        }
        Some(match name.trim_start_matches("Group").trim_start_matches("NonUniform") {
            operation if operation.starts_with('F') => Self::floats,
            operation if operation.starts_with("Logical") => Self::bools,
            _ => Self::ints,
        })
    }

    /// The instructions that take a block are checked in `enqueue`.
    fn pipe_or_event(&self, operands: &[Type]) -> bool {
        let result = self.result;
        let are_words = |operands: &[Type]| operands.iter().all(|&ty| ty == Type::I32);
        let is_reservation = |ty| self.is(ty, Handle::ReserveId);
        let is_event = |ty| self.is(ty, Handle::DeviceEvent);
        let is_generic = |pointer| self.space(pointer) == Some(AddressSpace::GENERIC);
        match (self.opcode, operands) {
            (ReadPipe | WritePipe, &[pipe, packet, size, align]) => {
                self.is_pipe(pipe) && is_generic(packet) && are_words(&[result, size, align])
            }
            (ReservedReadPipe | ReservedWritePipe, &[pipe, reservation, index, packet, size, align]) => {
                self.is_pipe(pipe)
                    && is_reservation(reservation)
                    && is_generic(packet)
                    && are_words(&[result, index, size, align])
            }
            (ReserveReadPipePackets | ReserveWritePipePackets, &[pipe, ref words @ ..])
            | (GroupReserveReadPipePackets | GroupReserveWritePipePackets, &[_, pipe, ref words @ ..]) => {
                self.is_pipe(pipe) && is_reservation(result) && are_words(words)
            }
            (CommitReadPipe | CommitWritePipe, &[pipe, reservation, ref words @ ..])
            | (GroupCommitReadPipe | GroupCommitWritePipe, &[_, pipe, reservation, ref words @ ..]) => {
                self.is_pipe(pipe) && is_reservation(reservation) && are_words(words)
            }
            (GetNumPipePackets | GetMaxPipePackets, &[pipe, size, align]) => {
                self.is_pipe(pipe) && are_words(&[result, size, align])
            }
            (IsValidReserveId, &[reservation]) => result == Type::BOOL && is_reservation(reservation),
            (CreatePipeFromPipeStorage, &[storage]) => {
                self.is_pipe(result) && self.is(storage, Handle::PipeStorage)
            }
            (EnqueueMarker, &[queue, count, wait_list, new_event]) => {
                self.is(queue, Handle::Queue)
                    && are_words(&[result, count])
                    && is_generic(wait_list)
                    && is_generic(new_event)
            }
            (RetainEvent | ReleaseEvent | SetUserEventStatus, &[event, ref status @ ..]) => {
                is_event(event) && are_words(status)
            }
            (IsValidEvent, &[event]) => result == Type::BOOL && is_event(event),
            (CaptureEventProfilingInfo, &[event, info, pointer]) => {
                is_event(event) && info == Type::I32 && self.space(pointer) == Some(AddressSpace::GLOBAL)
            }
            (CreateUserEvent, _) => is_event(result),
            (GetDefaultQueue, _) => self.is(result, Handle::Queue),
            _ => true,
        }
    }

    fn other(&self, operands: &[Type]) -> bool {
        let (types, result) = (self.types, self.result);
        let is_named_barrier = |ty| matches!(&types[ty], TypeKind::Target(it) if self.module.strings[it.name] == "spirv.NamedBarrier");
        match (self.opcode, operands) {
            (NamedBarrierInitialize, &[count]) => is_named_barrier(result) && count == Type::I32,
            (MemoryNamedBarrier, &[barrier, ..]) => is_named_barrier(barrier),
            (SizeOf, &[pointer]) => result == Type::I32 && types.is_pointer(pointer),
            (CooperativeMatrixLengthKHR, &[matrix]) => result == Type::I32 && self.is_matrix(matrix),
            (AssumeTrueKHR, &[condition]) => condition == Type::BOOL,
            (ExpectKHR, _) => types.int_bits(result).is_some() && operands.iter().all(|&ty| ty == result),
            (ArithmeticFenceEXT, &[value]) => types.has_floats(result) && value == result,
            (ReadClockKHR, _) => result == Type::I64 || result == types.vector(Type::I32, 2),
            _ => true,
        }
    }
}
