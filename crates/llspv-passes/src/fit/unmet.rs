//! Reports all that a device lacks and no pass has made up for, in one error.
//!
//! ```text
//! error: the device lacks doubles and recursion
//!   = note: doubles: `test` calls `scale`
//!   = note: recursion: `test` calls `walk` calls `walk`
//! ```

use std::collections::VecDeque;

use llspv_grammar::{
    BuiltIn, Capability, Class, ExecutionMode, Features, Opcode, OpenClStd, OperandKind, Profile,
    Requirements, Scope,
};
use llspv_ir::analysis::{CallGraph, Loops};
use llspv_ir::{
    AddressSpace, Body, Error, FuncId, IdMap, Inst, Literal, Module, Op, Pos, Remedy, Result, Type, TypeKind,
    ValueFlags,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::sub_group_types::is_of_extended_type;
use super::synchronisation;
use crate::lists::listed;
use crate::symbols::only_kernels::is_block_kernel;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "unmet-needs", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

/// How many functions of a chain of calls are shown from each end, and how many needs have a chain.
const SHOWN_CALLS: usize = 6;
const SHOWN_NEEDS: usize = 32;

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if session.profile.is_for_device {
        check(module, &session.profile, &[])?;
    }
    Ok(Changed::No)
}

/// Something that the device lacks, at the first place that needs it.
struct Need {
    what: String,
    site: Site,
    pos: Pos,
}

enum Site {
    Function(FuncId),
    /// A cycle of calls, which ends at the function that it starts with.
    Cycle(Vec<FuncId>),
    Described(String),
}

/// Fails if the device lacks anything that the module needs, or any of `known`, which the caller has found.
pub fn check(module: &Module, profile: &Profile, known: &[String]) -> Result<()> {
    let (calls, mut search) = (CallGraph::new(module), Search::new(module, profile));
    let chains = Chains::new(module, &calls);
    search.variables();
    // A need's first place is one that a kernel reaches, if any is.
    let others = module.bodies().map(|(id, _)| id).filter(|&id| !chains.is_reached(id));
    for id in chains.reached.iter().copied().chain(others) {
        search.function(id);
    }
    search.recursion(&calls, &chains);
    if search.needs.is_empty() && known.is_empty() {
        return Ok(());
    }
    search.needs.truncate(SHOWN_NEEDS);
    let known = known.iter().filter(|&what| search.listed.insert(what.clone())).take(SHOWN_NEEDS);
    let all: Vec<&str> =
        search.needs.iter().map(|need| &need.what).chain(known).map(String::as_str).collect();
    let mut error = Error::unsupported(format_args!("the device lacks {}", listed(&all)));
    for need in &search.needs {
        error = error.with_note(format_args!("{}: {}", need.what, chains.describe(module, &need.site)));
    }
    let is_unreached = |need: &Need| matches!(need.site, Site::Function(id) if !chains.is_reached(id));
    if !chains.reached.is_empty() && search.needs.iter().any(is_unreached) {
        error = error.with_remedy(Remedy::OnlyKernels);
    }
    if search.needs_layer {
        error = error.with_hint(LAYER_HINT);
    }
    Err(match search.needs.first() {
        Some(&Need { site: Site::Function(id), pos, .. }) => module.blame(id, error.at(pos)),
        Some(need) => error.at(need.pos),
        None => error,
    })
}

const LAYER_HINT: &str = "write the module for no device, and run it with OPENCL_LAYERS=libllspv_layer.so: \
    that layer provides device-side enqueue, variables that kernels write, and constructors";

/// The shortest chain of calls from a kernel to each function.
struct Chains {
    /// Nearest to a kernel first.
    reached: Vec<FuncId>,
    /// A kernel is its own.
    caller: IdMap<FuncId, FuncId>,
}

impl Chains {
    fn new(module: &Module, calls: &CallGraph) -> Self {
        let kernels = module.bodies().map(|(id, _)| id).filter(|&id| module.functions[id].is_kernel());
        Self::from(kernels.map(|id| (id, id)).collect(), |id| calls.callees(id))
    }

    /// Searches breadth first from some functions, each with its caller.
    fn from<Callees: Iterator<Item = FuncId>>(
        mut pending: VecDeque<(FuncId, FuncId)>,
        callees: impl Fn(FuncId) -> Callees,
    ) -> Self {
        let mut chains = Self { reached: Vec::new(), caller: IdMap::default() };
        while let Some((id, caller)) = pending.pop_front() {
            if !chains.is_reached(id) {
                chains.caller.insert(id, caller);
                chains.reached.push(id);
                pending.extend(callees(id).map(|callee| (callee, id)));
            }
        }
        chains
    }

    fn is_reached(&self, id: FuncId) -> bool {
        self.caller.get(id).is_some()
    }

    fn to(&self, id: FuncId) -> Vec<FuncId> {
        let mut chain: Vec<FuncId> =
            std::iter::successors(Some(id), |&id| self.caller.get(id).filter(|&it| it != id)).collect();
        chain.reverse();
        chain
    }

    fn describe(&self, module: &Module, site: &Site) -> String {
        let chain = match site {
            Site::Function(id) => self.to(*id),
            Site::Cycle(cycle) => [&self.to(cycle[0]), &cycle[1..]].concat(),
            Site::Described(text) => return text.clone(),
        };
        let mut names: Vec<String> =
            chain.iter().map(|&id| format!("`{}`", module.function_name(id))).collect();
        if names.len() > 2 * SHOWN_CALLS {
            names.splice(SHOWN_CALLS..names.len() - SHOWN_CALLS, ["…".to_owned()]);
        }
        match (&names[..], self.is_reached(chain[0])) {
            ([kernel], true) => format!("in the kernel {kernel}"),
            ([function], false) => format!("in {function}, which no kernel calls"),
            _ => names.join(" calls "),
        }
    }
}

struct Search<'a> {
    module: &'a Module,
    profile: &'a Profile,
    needs: Vec<Need>,
    listed: FxHashSet<String>,
    /// What the device lacks for each type that has or points to such a type.
    of_types: IdMap<Type, &'static str>,
    of_opcodes: FxHashMap<Opcode, Option<Capability>>,
    needs_layer: bool,
}

impl<'a> Search<'a> {
    fn new(module: &'a Module, profile: &'a Profile) -> Self {
        let (needs, listed, of_opcodes) = Default::default();
        Self {
            module,
            profile,
            needs,
            listed,
            of_types: types_that_lack(module, profile),
            of_opcodes,
            needs_layer: false,
        }
    }

    fn add(&mut self, what: &str, site: Site, pos: Pos) {
        if !self.listed.contains(what) {
            self.listed.insert(what.to_owned());
            self.needs.push(Need { what: what.to_owned(), site, pos });
            self.needs_layer |= [ENQUEUE, VARIABLES, INITIALIZERS].contains(&what);
        }
    }

    fn variables(&mut self) {
        for (id, global) in self.module.live_globals() {
            let site = || Site::Described(format!("the variable `{}`", self.module.global_name(id)));
            if global.space() == AddressSpace::GLOBAL && !self.profile.has(Features::PROGRAM_SCOPE_VARIABLES)
            {
                self.add(VARIABLES, site(), global.pos);
            }
        }
    }

    fn function(&mut self, id: FuncId) {
        let (module, function) = (self.module, &self.module.functions[id]);
        let Some(body) = module.body(id) else { return };
        let mut of_function: Vec<String> =
            function.modes.iter().filter_map(|mode| self.mode(mode.kind, &mode.operands)).collect();
        of_function.extend(self.of_types.get(function.ty()).map(str::to_owned));
        if function.is_kernel() && !self.profile.has(Features::ANY_KERNEL_ARGUMENT) {
            of_function.extend(
                odd_argument(module, id).map(|ty| format!("kernel arguments of type `{}`", module.show(ty))),
            );
        }
        if !self.profile.has(Features::IRREDUCIBLE_CONTROL_FLOW) && !Loops::new(body).is_reducible() {
            of_function.push("irreducible control flow".to_owned());
        }
        for inst in body.insts() {
            let held = match body[inst].op {
                Op::Alloca { ty, .. } | Op::Gep { source: ty } => ty,
                _ => body[inst].ty,
            };
            let constants = body
                .operands(inst)
                .iter()
                .filter_map(|it| it.as_const())
                .filter(|_| !body[inst].op.is_debug());
            for ty in [body[inst].ty, held].into_iter().chain(constants.map(|it| module.constant(it).ty)) {
                if let Some(what) = self.of_types.get(ty) {
                    self.add(what, Site::Function(id), body[inst].pos);
                }
            }
            if let Some(what) = self.instruction(body, inst) {
                self.add(&what, Site::Function(id), body[inst].pos);
            }
        }
        for what in of_function {
            self.add(&what, Site::Function(id), function.pos);
        }
    }

    fn mode(&self, kind: ExecutionMode, operands: &[Literal]) -> Option<String> {
        match (kind, operands) {
            (ExecutionMode::Initializer | ExecutionMode::Finalizer, _)
                if !self.profile.has(Features::INITIALIZERS) =>
            {
                Some(INITIALIZERS.to_owned())
            }
            (ExecutionMode::SubgroupSize, &[Literal::Word(size)])
                if !self.profile.sub_group_sizes.contains(size) =>
            {
                Some(format!("the sub-group size {size}"))
            }
            _ => {
                let unmet = Requirements::new(*self.profile)
                    .enumerant(OperandKind::ExecutionMode, kind as u32)
                    .err()?;
                unmet.forbidden_capability().map(of_capability)
            }
        }
    }

    fn instruction(&mut self, body: &Body, inst: Inst) -> Option<String> {
        let (module, profile, operands) = (self.module, self.profile, body.operands(inst));
        if module.types.scalar(body[inst].ty) == Type::HALF && profile.forbidden.contains(Capability::Float16)
        {
            return Some(of_capability(Capability::Float16));
        }
        let opcode = match body[inst].op {
            Op::Spirv(opcode) => opcode,
            Op::BuiltIn(variable) if is_of_sub_groups(variable) && !profile.has(Features::SUB_GROUPS) => {
                return Some(SUB_GROUPS.to_owned());
            }
            Op::OpenCl(OpenClStd::Printf) if !profile.has(Features::RUN_TIME_PRINTF_FORMATS) => {
                let format = operands.first()?.as_inst()?;
                return matches!(
                    body[format].op,
                    Op::Phi | Op::Select | Op::Load(_) | Op::Param | Op::Call { .. }
                )
                .then(|| "`printf` formats that are chosen at run time".to_owned());
            }
            _ => return None,
        };
        let forbidden = || Requirements::new(*profile).opcode(opcode).err()?.forbidden_capability();
        if let Some(capability) = *self.of_opcodes.entry(opcode).or_insert_with(forbidden) {
            return Some(of_capability(capability));
        }
        let is_collective = opcode.class() == Class::Group
            && !matches!(opcode, Opcode::GroupAsyncCopy | Opcode::GroupWaitEvents);
        let has_execution_scope =
            is_collective || matches!(opcode.class(), Class::NonUniform) || opcode == Opcode::ControlBarrier;
        let scope = operands
            .first()
            .filter(|_| has_execution_scope)
            .and_then(|scope| module.as_int(scope.as_const()?));
        if scope == Some(Scope::Subgroup as u64) && !profile.has(Features::SUB_GROUPS) {
            return Some(SUB_GROUPS.to_owned());
        }
        if !profile.has(Features::SUB_GROUP_EXTENDED_TYPES) && is_of_extended_type(module, body, inst) {
            return Some("sub-group functions of vectors, bytes and shorts".to_owned());
        }
        if scope == Some(Scope::Workgroup as u64)
            && is_collective
            && !profile.has(Features::WORK_GROUP_FUNCTIONS)
        {
            return Some("work-group functions".to_owned());
        }
        atomic_width(module, profile, body, inst, opcode)
            .or_else(|| synchronisation::lack(module, profile, body, inst))
    }

    /// A driver compiles only what its kernels reach, so a cycle elsewhere does no harm.
    fn recursion(&mut self, calls: &CallGraph, chains: &Chains) {
        if self.profile.has(Features::RECURSION) {
            return;
        }
        let nearness: IdMap<FuncId, usize> = chains.reached.iter().copied().zip(0..).collect();
        let is_cycle =
            |members: &Vec<FuncId>| members.len() > 1 || calls.callees(members[0]).any(|id| id == members[0]);
        let cycles = calls.components().filter(is_cycle).filter(|members| chains.is_reached(members[0]));
        for members in cycles.take(SHOWN_NEEDS) {
            let inside: FxHashSet<FuncId> = members.iter().copied().collect();
            let first = members.into_iter().min_by_key(|&id| nearness.get(id)).expect("a cycle has members");
            let from_first = Chains::from([(first, first)].into(), |id| {
                calls.callees(id).filter(|it| inside.contains(it))
            });
            let last = from_first.reached.iter().find(|&&id| calls.callees(id).any(|callee| callee == first));
            let cycle = [from_first.to(*last.expect("a cycle leads back")), vec![first]].concat();
            let what = format!("recursion (in `{}`)", self.module.function_name(first));
            self.add(&what, Site::Cycle(cycle), Pos::UNKNOWN);
        }
    }
}

const ENQUEUE: &str = "device-side enqueue";
const VARIABLES: &str = "program-scope variables in global memory";
const INITIALIZERS: &str = "constructors and destructors";
const SUB_GROUPS: &str = "sub-groups";

/// What OpenCL C's users call a capability.
fn plain_name(capability: Capability) -> Option<&'static str> {
    Some(match capability {
        Capability::Float64 => "doubles",
        Capability::Float16 => "arithmetic on halves",
        Capability::Int64 => "64-bit integers",
        Capability::Int64Atomics => "64-bit atomics",
        Capability::ImageBasic | Capability::LiteralSampler => "images",
        Capability::GenericPointer => "generic pointers",
        Capability::DeviceEnqueue => ENQUEUE,
        Capability::Pipes => "pipes",
        _ => return None,
    })
}

pub fn of_capability(capability: Capability) -> String {
    plain_name(capability).map_or_else(|| format!("the capability {}", capability.name()), str::to_owned)
}

fn is_of_sub_groups(variable: BuiltIn) -> bool {
    variable.name().contains("Subgroup")
}

fn atomic_width(
    module: &Module,
    profile: &Profile,
    body: &Body,
    inst: Inst,
    opcode: Opcode,
) -> Option<String> {
    if opcode.class() != Class::Atomic {
        return None;
    }
    let ty = if opcode == Opcode::AtomicStore {
        body.type_of(module, *body.operands(inst).last()?)
    } else {
        body[inst].ty
    };
    match ty {
        Type::I64 if profile.forbidden.contains(Capability::Int64Atomics) => {
            Some(of_capability(Capability::Int64Atomics))
        }
        Type::I8 | Type::I16 => Some(format!("{}-bit atomics", module.bits_of(ty))),
        _ => None,
    }
}

fn types_that_lack(module: &Module, profile: &Profile) -> IdMap<Type, &'static str> {
    let capability = |ty: Type| match &module.types[ty] {
        _ if ty == Type::DOUBLE => Some(Capability::Float64),
        _ if ty == Type::I64 => Some(Capability::Int64),
        TypeKind::Pointer { space: AddressSpace::GENERIC, .. } => Some(Capability::GenericPointer),
        TypeKind::Target(handle) => match &**module.strings[handle.name].strip_prefix(b"spirv.").as_ref()? {
            b"Image" | b"SampledImage" | b"Sampler" => Some(Capability::ImageBasic),
            b"Queue" | b"DeviceEvent" => Some(Capability::DeviceEnqueue),
            b"Pipe" | b"ReserveId" => Some(Capability::Pipes),
            _ => None,
        },
        _ => None,
    };
    let lacking = |ty| Some((ty, plain_name(capability(ty).filter(|&it| profile.forbidden.contains(it))?)?));
    let mut pending: Vec<(Type, &str)> = module.types.ids().filter_map(lacking).collect();
    let mut wholes = IdMap::<Type, Vec<Type>>::default();
    for whole in module.types.ids() {
        module.types.parts(whole).for_each(|part| wholes.slot(part).get_or_insert_default().push(whole));
    }
    let mut lacks: IdMap<Type, &str> = pending.iter().copied().collect();
    while let Some((ty, what)) = pending.pop() {
        for &whole in wholes.get_ref(ty).into_iter().flatten() {
            if lacks.get(whole).is_none() {
                lacks.insert(whole, what);
                pending.push((whole, what));
            }
        }
    }
    lacks
}

/// A parameter of a kernel that the host cannot set ("Kernel Arguments" in the OpenCL SPIR-V Environment).
fn odd_argument(module: &Module, kernel: FuncId) -> Option<Type> {
    let attributes = module.attributes(module.functions[kernel].attributes);
    // The kernel of a block gets its literal from the kernel that enqueues it.
    let from_host = usize::from(is_block_kernel(module.function_name(kernel)));
    let is_odd = |&(index, &ty): &(usize, &Type)| match &module.types[ty] {
        TypeKind::Pointer {
            space: AddressSpace::GLOBAL | AddressSpace::LOCAL | AddressSpace::CONSTANT,
            ..
        } => false,
        TypeKind::Pointer { .. } => !attributes.param(index).flags.contains(ValueFlags::BY_VALUE),
        TypeKind::Target(handle) => !["spirv.Image", "spirv.Sampler", "spirv.Pipe", "spirv.Queue"]
            .iter()
            .any(|&name| module.strings[handle.name] == name),
        TypeKind::Array { .. } => true,
        _ => module.types.scalar(ty) == Type::BOOL,
    };
    module.signature(kernel).params.iter().enumerate().skip(from_host).find(is_odd).map(|(_, &ty)| ty)
}
