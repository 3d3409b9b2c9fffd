//! Writes the instruction for one call, with each operand in the form that drivers expect.

use llspv_grammar::Opcode;
use llspv_ir::{
    AddressSpace, Builder, CastOp, Error, Flags, FuncId, IntPredicate, Op, Operands, Result, Type, Value,
};

use super::calls::{Arguments, LocalSizes, ill_formed};
use super::sites::{Choice, Site};
use crate::handles::Handle;
use crate::values::BuilderExt;

/// Writes the instruction for one call.
pub struct Writer<'a, 'b> {
    pub builder: &'a mut Builder<'b>,
    pub opcode: Opcode,
    pub site: &'a Site,
}

impl Writer<'_, '_> {
    pub fn write(&mut self, arguments: &Arguments, ty: Type) -> Result<Value> {
        let before = self.operands_before_invoke(arguments).ok_or_else(|| ill_formed(self.opcode))?;
        if ty != Type::I32 && self.opcode != Opcode::GetKernelLocalSizeForSubgroupCount {
            return Err(ill_formed(self.opcode));
        }
        let instruction = |writer: &mut Self, choice: &Choice, literal: Option<Value>| {
            let mut operands = before.clone();
            operands.push(writer.builder.module.functions[choice.kernel].address().into());
            operands.extend(choice.captures.operands(writer.builder, literal.unwrap_or(arguments.block)));
            if writer.opcode == Opcode::EnqueueKernel {
                operands.extend(writer.local_sizes(arguments.local_sizes, choice.kernel)?);
            }
            Ok::<_, Error>(writer.builder.spirv(writer.opcode, ty, &operands))
        };
        let choices = &self.site.choices[..];
        let (Some(chosen), [others @ .., last], 2..) = (arguments.kernel, choices, choices.len()) else {
            return instruction(self, &choices[0], None);
        };
        // An optimiser has merged calls with different blocks, so branch to one instruction for each.
        let (done, mut results) = (self.builder.body.add_block(), Vec::new());
        for choice in others {
            let [this, next] = [(); 2].map(|()| self.builder.body.add_block());
            let address = self.address_like(choice.function, chosen);
            let is_this = self.builder.icmp(IntPredicate::Eq, chosen, address);
            self.builder.branch(is_this, this, next);
            self.builder.start_block(this);
            results.push((instruction(self, choice, choice.literal)?, this));
            self.builder.jump(done);
            self.builder.start_block(next);
        }
        results.push((instruction(self, last, last.literal)?, self.builder.block()));
        self.builder.jump(done);
        self.builder.start_block(done);
        Ok(self.builder.phi(ty, &results).into())
    }

    /// The address of `function`, as a constant that `pointer` can be compared with.
    fn address_like(&self, function: FuncId, pointer: Value) -> Value {
        let (module, ty) = (self.builder.module, self.builder.type_of(pointer));
        let address = module.functions[function].address();
        let is_same_space = module.types.agree(module.constant(address).ty, ty);
        let cast = if is_same_space { CastOp::Bitcast } else { CastOp::AddrSpaceCast };
        module.expr(Op::Cast(cast), Flags::empty(), ty, &[address]).into()
    }

    fn operands_before_invoke(&mut self, arguments: &Arguments) -> Option<Operands> {
        let module = self.builder.module;
        let mut operands = Operands::from_slice(arguments.leading);
        if let [queue, _] = &mut operands[..] {
            let is_handle =
                self.builder.is_pointer(*queue) || Handle::of(module, self.builder.type_of(*queue)).is_some();
            *queue = is_handle.then(|| self.builder.bitcast(*queue, Handle::Queue.ty(module)))?;
        }
        if let Some(number) = operands.last_mut() {
            *number = self.i32(*number)?;
        }
        if let Some(range) = arguments.range {
            operands.push(self.range(range)?);
        }
        if self.opcode == Opcode::EnqueueKernel {
            let event = Handle::DeviceEvent.ty(module);
            let none = self.builder.null(module.types.pointer_to(event, AddressSpace::GENERIC));
            let [count, wait_list, new_event] = arguments.events.unwrap_or([self.builder.i32(0), none, none]);
            operands.push(self.i32(count)?);
            for events in [wait_list, new_event] {
                operands.push(
                    self.builder
                        .is_pointer(events)
                        .then(|| self.builder.repoint(events, event, AddressSpace::GENERIC))?,
                );
            }
        }
        Some(operands)
    }

    fn i32(&mut self, number: Value) -> Option<Value> {
        self.builder.is_int(number).then(|| self.builder.resize_int(number, Type::I32))
    }

    fn range(&mut self, range: Value) -> Option<Value> {
        let (module, builder) = (self.builder.module, &mut *self.builder);
        if !builder.is_pointer(range) {
            module.types.as_struct(builder.type_of(range))?;
            return Some(builder.spill(range));
        }
        let sizes = module.types.array(module.size_type(), 3);
        let ty = self
            .site
            .range_type
            .unwrap_or_else(|| module.types.literal_struct(&[Type::I32, sizes, sizes, sizes], false));
        Some(builder.point_to(range, ty))
    }

    fn local_sizes(&mut self, sizes: LocalSizes, kernel: FuncId) -> Result<Operands> {
        let (module, builder) = (self.builder.module, &mut *self.builder);
        let (size, count) = (module.size_type(), module.signature(kernel).params.len() - 1);
        let element = |builder: &mut Builder, array, index| {
            builder.gep(size, array, &[builder.int(size, index as u64)])
        };
        Ok(match sizes {
            LocalSizes::Array(array) => (0..count).map(|index| element(builder, array, index)).collect(),
            LocalSizes::Each(sizes) if sizes.len() != count => {
                let given = sizes.len();
                return Err(Error::invalid(format_args!(
                    "the block takes {count} local pointers, and the call gives {given} sizes"
                )));
            }
            LocalSizes::Each(sizes) if sizes.iter().all(|&size| builder.is_pointer(size)) => {
                sizes.iter().map(|&address| builder.point_to(address, size)).collect()
            }
            LocalSizes::Each(sizes) if !sizes.iter().all(|&size| builder.is_int(size)) => {
                return Err(ill_formed(self.opcode));
            }

            LocalSizes::Each(sizes) => {
                let array = size_array(builder, sizes);
                (0..count).map(|index| element(builder, array, index)).collect()
            }
        })
    }
}

/// A local size, given as an integer or as the address of one, as an integer of type `ty`.
pub fn size_value(builder: &mut Builder, size: Value, ty: Type) -> Value {
    let types = &builder.module.types;
    let stored = types.pointee(builder.type_of(size)).map(|pointee| match pointee {
        Type::I32 | Type::I64 => pointee,
        _ => builder.module.size_type(),
    });
    let size = stored.map_or(size, |stored| builder.load_aligned(stored, size));
    builder.resize_int(size, ty)
}

/// A new array of `size_t` that holds local sizes.
pub fn size_array(builder: &mut Builder, sizes: &[Value]) -> Value {
    let (module, ty) = (builder.module, builder.module.size_type());
    let array = builder.local(module.types.array(ty, sizes.len() as u64), module.align_of(ty));
    for (index, &size) in (0..).zip(sizes) {
        let (element, size) =
            (builder.gep(ty, array, &[builder.int(ty, index)]), size_value(builder, size, ty));
        builder.store_aligned(element, size);
    }
    array
}
