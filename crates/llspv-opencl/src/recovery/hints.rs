//! What a function's name and metadata say about which of its parameters and results are handles.

use bstr::ByteSlice;
use llspv_grammar::{AccessQualifier, Opcode};
use llspv_ir::{FuncId, Module, Type, ValueFlags};

use crate::builtins::form::Slot;
use crate::builtins::shape::Shape;
use crate::evidence::mangled_params;
use crate::forward::{Callee, Meaning};
use crate::friendly;
use crate::handle_names::named_handle;
use crate::handles::Handle;
use crate::metadata::arguments::Arguments;
use crate::values::TypesExt;

/// How sure a hint is of an image's or a pipe's access, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Rank {
    Guess,
    Use,
    Name,
    KernelMetadata,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Subject {
    Result,
    Param(usize),
    /// What a parameter points to.
    Pointee(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hint {
    pub subject: Subject,
    pub ty: Type,
    pub rank: Rank,
}

#[derive(Default)]
pub(super) struct Hints {
    pub list: Vec<Hint>,
    /// Calls of a builtin become operations, so they need not agree on their types as calls of one function must.
    pub is_builtin: bool,
}

impl Hints {
    pub fn of(module: &Module, id: FuncId) -> Self {
        let mut hints = Self::default();
        let name = module.function_name(id);
        if name.array_windows().any(|start| matches!(start, b"ocl_" | b"__sp")) {
            hints.add_mangled(module, id);
        }
        if module.functions[id].is_kernel() {
            hints.add_kernel_metadata(module, id);
        } else if module.functions[id].is_declaration()
            && !module.types.parts(module.functions[id].ty()).all(|ty| module.types.has_numbers(ty))
        {
            hints.add_builtin(module, id);
        }
        hints
    }

    fn add(&mut self, module: &Module, subject: Subject, handle: Handle, rank: Rank) {
        self.list.push(Hint { subject, ty: handle.ty(module), rank });
    }

    fn add_mangled(&mut self, module: &Module, id: FuncId) {
        for (index, param) in mangled_params(module, id) {
            if let Some(named) = named_handle(module, param.base) {
                let subject =
                    if param.pointer.is_some() { Subject::Pointee(index) } else { Subject::Param(index) };
                self.list.push(Hint {
                    subject,
                    ty: named.ty,
                    rank: if named.lacks_access { Rank::Guess } else { Rank::Name },
                });
            }
        }
    }

    fn add_kernel_metadata(&mut self, module: &Module, id: FuncId) {
        let (arguments, attributes) =
            (Arguments::of(module, id), module.attributes(module.functions[id].attributes));
        for index in 0..module.signature(id).params.len() {
            if let Some(handle) = arguments
                .handle(index)
                .filter(|_| !attributes.param(index).flags.intersects(ValueFlags::TYPED))
            {
                self.add(module, Subject::Param(index), handle, Rank::KernelMetadata);
            }
        }
    }

    fn add_builtin(&mut self, module: &Module, id: FuncId) {
        let name = module.function_name(id);
        if name.starts_with(b"__enqueue_kernel_") {
            self.add(module, Subject::Param(0), Handle::Queue, Rank::Name);
            if name.contains_str("_events") {
                self.add(module, Subject::Pointee(4), Handle::DeviceEvent, Rank::Name);
                self.add(module, Subject::Pointee(5), Handle::DeviceEvent, Rank::Name);
            }
        }
        let Some(callee) = Callee::of(module, id) else { return };
        self.is_builtin = true;
        match callee.meaning {
            Meaning::Table(builtins) => builtins.iter().for_each(|(builtin, _)| {
                self.add_shape(module, builtin.shape, module.signature(id).params.len())
            }),
            Meaning::Friendly(friendly::Name::Spirv(opcode, _)) => self.add_instruction(module, opcode),
            _ => {}
        }
    }

    fn add_shape(&mut self, module: &Module, shape: Shape, param_count: usize) {
        match shape {
            Shape::Plain(form) if form.arguments().count() == param_count => {
                for (index, slot) in form.arguments().enumerate() {
                    match slot {
                        Slot::Is(handle) => self.add(module, Subject::Param(index), handle, Rank::Name),
                        Slot::AnyPipe => self.add(
                            module,
                            Subject::Param(index),
                            Handle::Pipe(AccessQualifier::ReadOnly),
                            Rank::Guess,
                        ),
                        Slot::List(handle) | Slot::ConstList(handle) => {
                            self.add(module, Subject::Pointee(index), handle, Rank::Name)
                        }
                        _ => {}
                    }
                }
                if let Slot::Is(handle) = form.result {
                    self.add(module, Subject::Result, handle, Rank::Name);
                }
            }
            Shape::SamplerLiteral => self.add(module, Subject::Result, Handle::Sampler, Rank::Name),
            Shape::WriteImage => {
                if let Some(image) = self.first_param(module) {
                    self.add(
                        module,
                        Subject::Param(0),
                        image.with_access(AccessQualifier::WriteOnly),
                        Rank::Use,
                    );
                }
            }
            _ => {}
        }
    }

    fn add_instruction(&mut self, module: &Module, opcode: Opcode) {
        use Opcode::*;
        let result = match opcode {
            SampledImage if let Some(Handle::Image(image)) = self.first_param(module) => {
                Handle::SampledImage(image)
            }
            Image if let Some(Handle::SampledImage(image)) = self.first_param(module) => Handle::Image(image),
            GroupAsyncCopy => {
                self.add(module, Subject::Param(5), Handle::Event, Rank::Name);
                Handle::Event
            }
            GroupWaitEvents => return self.add(module, Subject::Pointee(2), Handle::Event, Rank::Name),
            CreateUserEvent => Handle::DeviceEvent,
            GetDefaultQueue => Handle::Queue,
            ConstantSampler | ConvertHandleToSamplerINTEL => Handle::Sampler,
            ReserveReadPipePackets | ReserveWritePipePackets => Handle::ReserveId,
            GroupReserveReadPipePackets | GroupReserveWritePipePackets => Handle::ReserveId,
            _ => return,
        };
        self.add(module, Subject::Result, result, Rank::Name);
    }

    fn first_param(&self, module: &Module) -> Option<Handle> {
        Handle::of(module, self.list.iter().find(|hint| hint.subject == Subject::Param(0))?.ty)
    }
}
