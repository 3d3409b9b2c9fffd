//! Keeps track of the kernels that lowering adds and changes, and writes the record of them into the module.

use bstr::ByteSlice;
use llspv_ir::{
    AddressSpace, Builder, CallingConvention, Error, FuncId, IdMap, Module, Result, Type, TypeKind, Value,
};
use rustc_hash::FxHashSet;

use super::record::{self, Kernel, Parameter, Record, Role};
use crate::{Changed, Invariants, Pass, Session};

pub const WRITE_RECORD: Pass =
    Pass { name: "write-record", needs: Invariants::EMULATED, leaves: Invariants::NONE, run: write_record };

/// What the names of added kernels start with.
const PREFIX: &str = "__llspv_";

#[derive(Default)]
pub struct Kernels {
    pub record: Record,
    places: IdMap<FuncId, usize>,
    /// The input's names that start as ours do.
    taken_names: Option<FxHashSet<Vec<u8>>>,
}

impl Kernels {
    /// A kernel that is not listed yet joins the record as the application's.
    pub fn entry(&mut self, module: &Module, id: FuncId) -> &mut Kernel {
        let place = *self.places.slot(id).get_or_insert(self.record.kernels.len());
        if place == self.record.kernels.len() {
            self.record.kernels.push(Kernel {
                name: module.function_name(id).to_string(),
                role: Role::Application,
                enqueues: false,
                parameters: module.signature(id).params.iter().map(|&ty| kind_of(module, ty)).collect(),
            });
        }
        &mut self.record.kernels[place]
    }

    /// Whether it is a child, or a kernel whose enqueues were lowered.
    pub fn enqueues(&self, id: FuncId) -> bool {
        self.places.get(id).is_some_and(|place| self.record.kernels[place].enqueues)
    }

    pub fn with_role(&self, test: impl Fn(Role) -> bool) -> Vec<FuncId> {
        let chosen = self.places.iter().filter(|&(_, &place)| test(self.record.kernels[place].role));
        chosen.map(|(id, _)| id).collect()
    }

    /// Adds a kernel. `build` is given its parameters, and leaves the last block open.
    pub fn define(
        &mut self,
        module: &mut Module,
        role: Role,
        params: &[Type],
        build: impl FnOnce(&mut Builder, &[Value]),
    ) -> FuncId {
        let name = module.strings.intern(self.fresh_name(module, role));
        let id = module.define_function(name, params, |b, values| {
            build(b, values);
            None
        });
        module.functions[id].convention = CallingConvention::Kernel;
        self.entry(module, id).role = role;
        id
    }

    fn fresh_name(&mut self, module: &Module, role: Role) -> String {
        let taken = self.taken_names.get_or_insert_with(|| {
            let names = module.live_functions().map(|(id, _)| module.function_name(id));
            names.filter(|name| name.starts_with_str(PREFIX)).map(|name| name.to_vec()).collect()
        });
        let mut name = format!("{PREFIX}{role:?}_{}", self.record.kernels.len()).to_lowercase();
        while taken.contains(name.as_bytes()) {
            name.push('_');
        }
        name
    }
}

pub fn kind_of(module: &Module, ty: Type) -> Parameter {
    match &module.types[ty] {
        TypeKind::Pointer { space: AddressSpace::GLOBAL | AddressSpace::CONSTANT, .. } => Parameter::Buffer,
        TypeKind::Pointer { space: AddressSpace::LOCAL, .. } => Parameter::Local,
        TypeKind::Target(handle) => match module.strings[handle.name].as_bytes() {
            b"spirv.Image" | b"spirv.Pipe" => Parameter::Memory,
            b"spirv.Sampler" => Parameter::Sampler,
            b"spirv.Queue" => Parameter::DeviceQueue,
            _ => Parameter::Value,
        },
        _ => Parameter::Value,
    }
}

/// ```text
///                          OpString "llspv.record.0:{"version":1,"variable-bytes":0,"kernels":[…]}"
/// ```
fn write_record(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let record = &session.kernels.record;
    if record.kernels.is_empty() {
        return Ok(Changed::No);
    }
    if module.spirv.strings.iter().any(|&string| record::is_part(&module.strings[string])) {
        return Err(Error::unsupported("the module was already lowered for the layer, on another device")
            .with_hint("use the module that it was made from"));
    }
    module.spirv.strings.extend(record.to_strings().into_iter().map(|part| module.strings.intern(part)));
    Ok(Changed::Yes)
}
