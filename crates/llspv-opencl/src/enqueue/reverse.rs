//! Turns `OpEnqueueKernel` and the kernel queries back into the calls that a front end writes.

use llspv_grammar::Opcode;
use llspv_ir::analysis::{Place, PointerTracer};
use llspv_ir::{
    AddressSpace, Align, Attributes, Body, Builder, CallingConvention, CastOp, Edit, Error, Flags, FuncId,
    Inst, Kinds, Linkage, Module, Op, Operands, Remedy, Result, Type, Value, ValueAttributes, ValueFlags,
};
use rustc_hash::FxHashMap;

use super::block::{add_wrapper, copy};
use super::calls::{Arguments, Generation, LocalSizes, QUERIES, clang_name, ill_formed, sort_operands};
use super::operands::{size_array, size_value};
use super::sites::function_at;
use crate::handles::Handle;
use crate::mangle::{Base, Dialect, Param, mangle};
use crate::names::Names;
use crate::values::BuilderExt;

/// Which front end's calls to write.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum CallForm {
    /// `__enqueue_kernel_basic` and its kin.
    Clang,
    /// A mangled `enqueue_kernel` on a block from `spir_block_bind`.
    Spir2,
}

fn site_opcode(op: Op) -> Option<Opcode> {
    let Op::Spirv(opcode) = op else { return None };
    (opcode == Opcode::EnqueueKernel || QUERIES.iter().any(|query| query.0 == opcode)).then_some(opcode)
}

pub fn spell(module: &mut Module, form: CallForm) -> Result<()> {
    let functions =
        module.functions_where(|body| body.may_have(Kinds::SPIRV, |op| site_opcode(op).is_some()));
    if functions.is_empty() {
        return Ok(());
    }
    let mut speller = Speller {
        form,
        names: Names::of(module),
        declared: FxHashMap::default(),
        invokes: FxHashMap::default(),
        block: None,
    };
    functions.into_iter().try_for_each(|id| module.with_body(id, |module, body| speller.body(module, body)))
}

struct Speller {
    form: CallForm,
    names: Names,
    declared: FxHashMap<Vec<u8>, FuncId>,
    /// For SPIR 2.0: the function that takes a private context and calls each kernel.
    invokes: FxHashMap<FuncId, FuncId>,
    /// `%opencl.block*`
    block: Option<Type>,
}

/// What is known of one instruction before its body is rewritten.
#[derive(Clone, Copy)]
struct Site {
    /// The function that the call names.
    function: FuncId,
    /// Whether the local sizes are the addresses of consecutive elements of an array of `size_t`.
    sizes_are_an_array: bool,
}

impl Speller {
    fn body(&mut self, module: &mut Module, body: &mut Body) -> Result<()> {
        let pointers = PointerTracer::new(module, body);
        let mut sites = Vec::new();
        for (inst, opcode) in body.insts().filter_map(|inst| Some((inst, site_opcode(body[inst].op)?))) {
            sites.push((
                inst,
                survey(module, body, &pointers, inst, opcode).map_err(|error| error.at(body[inst].pos))?,
            ));
        }
        if self.form == CallForm::Spir2 {
            sites.iter_mut().for_each(|(_, site)| site.function = self.invoke_for(module, site.function));
        }
        let sites: FxHashMap<Inst, Site> = sites.into_iter().collect();
        body.rewrite(module, |builder, inst| {
            let Some(opcode) = site_opcode(builder.body[inst].op) else { return Ok(Edit::Keep) };
            let operands = builder.operands(inst);
            let arguments =
                sort_operands(builder.module, builder.body, &operands, opcode, Generation::Spirv)?;
            let LocalSizes::Each(sizes) = arguments.local_sizes else { return Err(ill_formed(opcode)) };
            Ok(Edit::Replace(match self.form {
                CallForm::Clang => self.clang_call(builder, opcode, &arguments, sizes, sites[&inst]),
                CallForm::Spir2 => {
                    let extent = &operands[operands.len() - sizes.len() - 2..][..2];
                    let block =
                        self.bind(builder, sites[&inst].function, arguments.block, [extent[0], extent[1]])?;
                    self.spir2_call(builder, opcode, &Arguments { block, ..arguments }, sizes)
                }
            }))
        })
    }

    fn invoke_for(&mut self, module: &mut Module, kernel: FuncId) -> FuncId {
        *self.invokes.entry(kernel).or_insert_with(|| {
            let name = module.function_name(kernel).to_string();
            // A SPIR 2.0 block has no kernel. One that the host may also launch has to stay.
            if name.contains("_block_invoke") {
                let function = &mut module.functions[kernel];
                (function.convention, function.linkage) = (CallingConvention::Function, Linkage::Internal);
            }
            let name = self.names.fresh(module, name.strip_suffix("_kernel").unwrap_or(&name), "");
            let params =
                [&[module.types.pointer(AddressSpace::PRIVATE)], &module.signature(kernel).params[1..]]
                    .concat();
            add_wrapper(module, name, &params, kernel, |_, context| context)
        })
    }

    fn clang_call(
        &mut self,
        builder: &mut Builder,
        opcode: Opcode,
        arguments: &Arguments,
        sizes: &[Value],
        site: Site,
    ) -> Value {
        let module = builder.module;
        let is_zero = |value: &Value| value.as_const().is_some_and(|constant| module.is_null(constant));
        let events = arguments.events.filter(|events| !events.iter().all(is_zero));
        let mut values = Operands::from_slice(arguments.leading);
        values.extend(arguments.range.map(|range| range_address(builder, range)));
        values.extend(
            events.into_iter().flat_map(|events| event_arguments(builder, events, AddressSpace::GENERIC)),
        );
        values.push(function_address(module, site.function, AddressSpace::GENERIC));
        values.push(builder.repoint(arguments.block, Type::I8, AddressSpace::GENERIC));
        if let Some(&first) = sizes.first() {
            let array = if site.sizes_are_an_array { first } else { size_array(builder, sizes) };
            values.extend([builder.i32(sizes.len() as u32), builder.point_to(array, module.size_type())]);
        }
        let name = match QUERIES.iter().find(|query| query.0 == opcode) {
            Some((_, name)) => format!("__{name}_impl"),
            None => clang_name(events.is_some(), !sizes.is_empty()).to_owned(),
        };
        // Clang passes the range `byval` only to `__enqueue_kernel_basic`.
        let by_value = (name == clang_name(false, false)).then_some(2);
        self.call(builder, name.into_bytes(), Type::I32, &values, None, by_value)
    }

    /// A SPIR 2.0 block, whose context is a private copy of the literal.
    fn bind(
        &mut self,
        builder: &mut Builder,
        invoke: FuncId,
        literal: Value,
        extent: [Value; 2],
    ) -> Result<Value> {
        let module = builder.module;
        let [size, align] =
            extent.map(|number| builder.as_int(number).and_then(|number| u32::try_from(number).ok()));
        let (size, align) = size.zip(align.and_then(|align| Align::new(align.into()))).ok_or_else(|| {
            Error::unsupported("SPIR 2.0 needs a block's size and alignment as constants")
                .with_remedy(Remedy::OpenCl20Environment)
        })?;
        let context = builder.local(module.types.array(Type::I8, size.into()), align);
        copy(builder, context, literal, size);
        let opaque = || module.types.identified_struct(module.strings.intern("opencl.block"));
        let block =
            *self.block.get_or_insert_with(|| module.types.pointer_to(opaque(), AddressSpace::PRIVATE));
        let invoke = function_address(module, invoke, AddressSpace::PRIVATE);
        let values = [
            invoke,
            builder.i32(size),
            builder.i32(align.bytes() as u32),
            builder.point_to(context, Type::I8),
        ];
        Ok(self.call(builder, b"spir_block_bind".into(), block, &values, None, None))
    }

    fn spir2_call(
        &mut self,
        builder: &mut Builder,
        opcode: Opcode,
        arguments: &Arguments,
        sizes: &[Value],
    ) -> Value {
        let (mut values, mut params) = (Operands::from_slice(arguments.leading), Vec::new());
        if opcode == Opcode::EnqueueKernel {
            params.extend([Param::named("ocl_queue"), Param::INT]);
        }
        let by_value = arguments.range.map(|range| {
            values.push(range_address(builder, range));
            params.push(Param::named("ndrange_t"));
            values.len() - 1
        });
        if let Some(events) = arguments.events {
            let [count, wait_list, new_event] = event_arguments(builder, events, AddressSpace::PRIVATE);
            let event = Param::named("ocl_clkevent");
            values.extend([count, wait_list, new_event]);
            params.extend([
                Param::UINT,
                event.const_pointer_in(builder.space_of(wait_list)),
                event.pointer_in(builder.space_of(new_event)),
            ]);
        }
        values.push(arguments.block);
        params.push(Param::new(Base::Block { takes_local_pointers: !sizes.is_empty() }));
        let fixed = (!sizes.is_empty()).then_some(values.len() + 1);
        if !sizes.is_empty() {
            values.extend(sizes.iter().map(|&size| size_value(builder, size, Type::I32)));
            params.extend([Param::UINT, Param::new(Base::Ellipsis)]);
        }
        let name = QUERIES.iter().find(|query| query.0 == opcode).map_or("enqueue_kernel", |query| query.1);
        self.call(builder, mangle(name, &params, Dialect::Spir), Type::I32, &values, fixed, by_value)
    }

    /// Calls `name`, declaring it first with the types of the values: if it is variadic, of the first `fixed`.
    fn call(
        &mut self,
        builder: &mut Builder,
        name: Vec<u8>,
        result: Type,
        values: &[Value],
        fixed: Option<usize>,
        by_value: Option<usize>,
    ) -> Value {
        let module = builder.module;
        let function = *self.declared.entry(name).or_insert_with_key(|name| {
            let params: Vec<Type> =
                values[..fixed.unwrap_or(values.len())].iter().map(|&value| builder.type_of(value)).collect();
            let mut attributes = Attributes::default();
            if let Some(index) = by_value {
                let pointee = module.types.pointee(params[index]);
                *attributes.param_mut(index) =
                    ValueAttributes { flags: ValueFlags::BY_VALUE, pointee, ..Default::default() };
            }
            let ty = module.types.function(result, &params, fixed.is_some());
            module.add_function(module.strings.intern(name), ty, module.intern_attributes(attributes))
        });
        builder.call(function, values)
    }
}

/// Refuses a lifted instruction that takes a block, if its operands are not those of any call.
pub fn check_lifted(module: &Module) -> Result<()> {
    for (id, body) in
        module.bodies().filter(|(_, body)| body.may_have(Kinds::SPIRV, |op| site_opcode(op).is_some()))
    {
        let pointers = PointerTracer::new(module, body);
        for (inst, opcode) in body.insts().filter_map(|inst| Some((inst, site_opcode(body[inst].op)?))) {
            survey(module, body, &pointers, inst, opcode)
                .map_err(|error| module.blame(id, error.at(body[inst].pos)))?;
        }
    }
    Ok(())
}

fn survey(
    module: &Module,
    body: &Body,
    pointers: &PointerTracer,
    inst: Inst,
    opcode: Opcode,
) -> Result<Site> {
    let arguments = sort_operands(module, body, body.operands(inst), opcode, Generation::Spirv)?;
    let LocalSizes::Each(sizes) = arguments.local_sizes else { return Err(ill_formed(opcode)) };
    let type_of = |value| body.type_of(module, value);
    let is_pointer = |value| module.types.is_pointer(type_of(value));
    let is_number = |value| type_of(value).is_scalar_int();
    let takes_literal =
        |&id: &FuncId| module.signature(id).params.first().is_some_and(|&ty| module.types.is_pointer(ty));
    let is_sound = body[inst].ty == Type::I32
        && arguments
            .range
            .is_none_or(|range| is_pointer(range) || module.types.as_struct(type_of(range)).is_some())
        && arguments
            .events
            .is_none_or(|[count, wait, new]| is_number(count) && is_pointer(wait) && is_pointer(new))
        && sizes.iter().all(|&size| is_pointer(size) || is_number(size));
    let function =
        arguments.kernel.and_then(|kernel| function_at(module, pointers.place(kernel))).filter(takes_literal);
    let function =
        function.filter(|_| is_sound).ok_or_else(|| ill_formed(opcode).with_remedy(Remedy::CheckEnqueue))?;
    let stride = module.size_of(module.size_type());
    let is_element = |(index, &size): (u64, &Value)| {
        let Place { base, offset } = pointers.place(sizes[0]);
        module.types.pointee(type_of(size)) == Some(module.size_type())
            && pointers.place(size) == Place { base, offset: offset.wrapping_add(index * stride) }
    };
    Ok(Site { function, sizes_are_an_array: (0..).zip(sizes).all(is_element) })
}

/// A function's address as a pointer to bytes.
fn function_address(module: &Module, function: FuncId, space: AddressSpace) -> Value {
    let cast = |op, space, pointer| {
        module.expr(Op::Cast(op), Flags::empty(), module.types.pointer(space), &[pointer])
    };
    let bytes = cast(CastOp::Bitcast, AddressSpace::PRIVATE, module.functions[function].address());
    if space == AddressSpace::PRIVATE { bytes } else { cast(CastOp::AddrSpaceCast, space, bytes) }.into()
}

fn range_address(builder: &mut Builder, range: Value) -> Value {
    if builder.is_pointer(range) {
        builder.move_to_space(range, AddressSpace::PRIVATE)
    } else {
        builder.spill(range)
    }
}

/// The count and the two generic pointers to events; a null one is in `null_space`.
fn event_arguments(
    builder: &mut Builder,
    [count, wait_list, new_event]: [Value; 3],
    null_space: AddressSpace,
) -> [Value; 3] {
    let module = builder.module;
    let [wait_list, new_event] = [wait_list, new_event].map(|events| {
        let is_null = events.as_const().is_some_and(|constant| module.is_null(constant));
        builder.repoint(
            events,
            Handle::DeviceEvent.ty(module),
            if is_null { null_space } else { AddressSpace::GENERIC },
        )
    });
    [count, wait_list, new_event]
}
