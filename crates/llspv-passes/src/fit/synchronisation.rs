//! Gives atomics and barriers the scopes and orders that the device has.
//!
//! A wider scope or a stronger order is always right. A narrower scope is right in two cases: all devices and this one
//! are the same to a kernel on one device, and no other work-group sees local memory. Where atomics can only be relaxed,
//! fences around them keep the order:
//!
//! ```text
//! OpAtomicIAdd %p, CrossDevice, Relaxed, 1        OpAtomicIAdd %p, Device, Relaxed, 1
//! OpAtomicStore %p, Workgroup, Release, 1         OpMemoryBarrier Workgroup, Release
//!                                                 OpAtomicStore %p, Workgroup, Relaxed, 1
//! ```
//!
//! What has no equivalent stays as it is, and [`unmet`](super::unmet) reports it.

use llspv_grammar::{
    Capability, Class, MemorySemantics, Opcode, Orders, Profile, Scope, Scopes, Synchronisation,
};
use llspv_ir::{AddressSpace, Body, Builder, Edit, Inst, Kinds, Module, Op, Result, Type};

use crate::concerned::rewrite_instructions;
use crate::legalise::context::in_place_of;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "scopes-and-orders", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

const ACQUIRE: MemorySemantics = MemorySemantics::ACQUIRE;
const RELEASE: MemorySemantics = MemorySemantics::RELEASE;
const ACQUIRE_RELEASE: MemorySemantics = MemorySemantics::ACQUIRE_RELEASE;
const SEQUENTIAL: MemorySemantics = MemorySemantics::SEQUENTIALLY_CONSISTENT;
const ORDER: MemorySemantics = ACQUIRE.union(RELEASE).union(ACQUIRE_RELEASE).union(SEQUENTIAL);
const GLOBAL: MemorySemantics = MemorySemantics::CROSS_WORKGROUP_MEMORY;
const LOCAL: MemorySemantics = MemorySemantics::WORKGROUP_MEMORY;
const IMAGES: MemorySemantics = MemorySemantics::IMAGE_MEMORY;

/// From the widest to the narrowest, as SPIR-V numbers them.
const SCOPES: [Scope; 5] =
    [Scope::CrossDevice, Scope::Device, Scope::Workgroup, Scope::Subgroup, Scope::Invocation];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Atomic,
    Fence,
    /// A fence at which the work-items also wait for each other.
    Barrier,
}

/// What an instruction asks for. An operand that is only known at run time counts as the strongest that it can be.
#[derive(Clone, Copy)]
struct Request {
    kind: Kind,
    /// The number of the scope's operand. The semantics follow it.
    scope_at: usize,
    scope: Scope,
    semantics: MemorySemantics,
    /// The memory that an atomic operates on.
    accessed: MemorySemantics,
}

type Fence = (Scope, MemorySemantics);

/// How a device can meet a request.
struct Form {
    before: Option<Fence>,
    scope: Scope,
    semantics: MemorySemantics,
    after: Option<Fence>,
}

fn kind_of(op: Op) -> Option<(Kind, usize)> {
    match op {
        Op::Spirv(Opcode::MemoryBarrier) => Some((Kind::Fence, 0)),
        Op::Spirv(Opcode::ControlBarrier) => Some((Kind::Barrier, 1)),
        Op::Spirv(opcode) if opcode.class() == Class::Atomic => Some((Kind::Atomic, 1)),
        _ => None,
    }
}

impl Request {
    fn of(module: &Module, profile: &Profile, body: &Body, inst: Inst) -> Option<Self> {
        let (kind, scope_at) = kind_of(body[inst].op)?;
        let operands = body.operands(inst);
        let &[scope, semantics] = operands.get(scope_at..)?.first_chunk()?;
        let scope = module.as_word(scope).and_then(|number| SCOPES.get(number as usize).copied());
        let mut strongest = SEQUENTIAL | GLOBAL | LOCAL;
        strongest.set(IMAGES, kind != Kind::Atomic && !profile.forbidden.contains(Capability::ImageBasic));
        let semantics = module.as_word(semantics).map_or(strongest, MemorySemantics::from_bits_retain);
        let accessed = match module.types.space(body.type_of(module, operands[0])) {
            None => MemorySemantics::empty(),
            Some(AddressSpace::LOCAL) => LOCAL,
            Some(AddressSpace::GLOBAL) => GLOBAL,
            Some(_) => GLOBAL | LOCAL,
        };
        Some(Self { kind, scope_at, scope: scope.unwrap_or(Scope::CrossDevice), semantics, accessed })
    }

    /// Whether it touches and orders nothing that another work-group can reach.
    fn is_local(self) -> bool {
        let orders = self.kind == Kind::Barrier || self.semantics.intersects(ORDER);
        let memory = if orders { self.accessed | self.semantics } else { self.accessed };
        !memory.intersects(GLOBAL | IMAGES)
    }

    fn allowed(self, profile: &Profile) -> Synchronisation {
        if self.kind == Kind::Atomic { profile.atomics } else { profile.fences }
    }

    /// `None` if the device has no equivalent.
    fn form_on(self, profile: &Profile) -> Option<Form> {
        let allowed = self.allowed(profile);
        let scope = self.scope_among(allowed.scopes)?;
        if let Some(semantics) = self.semantics_among(allowed.orders) {
            return Some(Form { before: None, scope, semantics, after: None });
        }
        if self.kind != Kind::Atomic {
            return None;
        }
        let (release, acquire) = (self.fence(profile, RELEASE)?, self.fence(profile, ACQUIRE)?);
        Some(Form {
            before: self.semantics.intersects(ORDER - ACQUIRE).then_some(release),
            scope,
            semantics: MemorySemantics::empty(),
            after: self.semantics.intersects(ORDER - RELEASE).then_some(acquire),
        })
    }

    /// The scope to use among those of a device: the nearest that is at least as wide as what is really needed.
    fn scope_among(self, scopes: Scopes) -> Option<Scope> {
        let widest_needed = if self.is_local() { Scope::Workgroup } else { Scope::Device };
        let needed = (self.scope as usize).max(widest_needed as usize);
        let candidates = [self.scope].into_iter().chain(SCOPES[..=needed].iter().rev().copied());
        candidates.into_iter().find(|&scope| has_scope(scopes, scope))
    }

    /// The semantics to use with the orders of a device.
    fn semantics_among(self, orders: Orders) -> Option<MemorySemantics> {
        let memory = self.semantics - ORDER;
        if orders.contains(order_of(self.semantics)) {
            Some(self.semantics)
        } else if orders.contains(Orders::SEQUENTIALLY_CONSISTENT) {
            Some(memory | SEQUENTIAL)
        } else if self.kind == Kind::Barrier && orders.contains(Orders::ACQUIRE_RELEASE) {
            // OpenCL C defines a barrier as a release and an acquire, whatever order front ends write for it.
            Some(memory | ACQUIRE_RELEASE)
        } else {
            None
        }
    }

    /// The scope and semantics of a fence that keeps one half of an atomic's order.
    fn fence(self, profile: &Profile, half: MemorySemantics) -> Option<Fence> {
        let order = if self.semantics.contains(SEQUENTIAL) { SEQUENTIAL } else { half };
        let semantics = (self.semantics - ORDER) | self.accessed | order;
        let fence = Self { kind: Kind::Fence, semantics, ..self };
        fence.scope_among(profile.fences.scopes).zip(fence.semantics_among(profile.fences.orders))
    }
}

fn has_scope(scopes: Scopes, scope: Scope) -> bool {
    scopes.contains(Scopes::from_bits_retain(1 << scope as u32))
}

fn order_of(semantics: MemorySemantics) -> Orders {
    if semantics.contains(SEQUENTIAL) {
        Orders::SEQUENTIALLY_CONSISTENT
    } else if semantics.intersects(ORDER) {
        Orders::ACQUIRE_RELEASE
    } else {
        Orders::RELAXED
    }
}

/// What the device lacks for an atomic or a barrier as it stands.
pub(super) fn lack(module: &Module, profile: &Profile, body: &Body, inst: Inst) -> Option<String> {
    let request = Request::of(module, profile, body, inst)?;
    let (allowed, order) = (request.allowed(profile), order_of(request.semantics));
    let what = if request.kind == Kind::Atomic { "atomics" } else { "fences" };
    if !has_scope(allowed.scopes, request.scope) {
        Some(format!("{what} with the scope {}", request.scope.name()))
    } else if allowed.orders.contains(order) {
        None
    } else {
        let order = match order {
            Orders::RELAXED => "relaxed",
            Orders::ACQUIRE_RELEASE => "acquiring or releasing",
            _ => "sequentially consistent",
        };
        Some(format!("{order} {what} with the scope {}", request.scope.name()))
    }
}

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let profile = &session.profile;
    if !profile.is_for_device {
        return Ok(Changed::No);
    }
    let is_concerned = |_: &Module, body: &Body, inst: Inst| kind_of(body[inst].op).is_some();
    rewrite_instructions(module, Kinds::SPIRV, is_concerned, |b, inst| Ok(fit(b, profile, inst)))
}

fn fit(b: &mut Builder, profile: &Profile, inst: Inst) -> Edit {
    let Some(request) = Request::of(b.module, profile, b.body, inst) else { return Edit::Keep };
    let Some(form) = request.form_on(profile) else { return Edit::Keep };
    let allowed = request.allowed(profile);
    // A device that has only some scopes and orders must be able to see which one is meant.
    if !allowed.scopes.contains(Scopes::ALL_DEVICES)
        || !allowed.orders.is_all()
        || !has_scope(allowed.scopes, request.scope)
    {
        restate(b, inst, request, &form, allowed.orders);
    }
    let on_integers =
        request.kind == Kind::Atomic && profile.forbidden.contains(Capability::AtomicFloat32AddEXT);
    if let Some(fence) = form.before {
        build_fence(b, fence);
    }
    let replacement = if on_integers { access_as_integer(b, inst) } else { None };
    let Some(fence) = form.after else { return replacement.unwrap_or(Edit::Keep) };
    let (op, ty, operands) = (b.body[inst].op, b.body[inst].ty, b.operands(inst));
    let edit =
        replacement.unwrap_or_else(|| Edit::replace_or_remove(ty, in_place_of(b, inst, op, ty, &operands)));
    build_fence(b, fence);
    edit
}

/// Gives the instruction the scope and semantics of `form`.
fn restate(b: &mut Builder, inst: Inst, request: Request, form: &Form, orders: Orders) {
    let mut operands = b.operands(inst);
    operands[request.scope_at] = b.i32(form.scope as u32);
    operands[request.scope_at + 1] = b.i32(form.semantics.bits());
    if let Op::Spirv(Opcode::AtomicCompareExchange | Opcode::AtomicCompareExchangeWeak) = b.body[inst].op
        && let Some(unequal) = operands.get_mut(request.scope_at + 2)
    {
        *unequal = b.i32(on_failure(b.module.as_word(*unequal), form.semantics, orders).bits());
    }
    b.body.set_operands(inst, &operands);
}

fn build_fence(b: &mut Builder, (scope, semantics): Fence) {
    b.spirv(Opcode::MemoryBarrier, Type::VOID, &[b.i32(scope as u32), b.i32(semantics.bits())]);
}

/// The semantics of a swap that fails, which may be no stronger than those of one that succeeds, and cannot release.
fn on_failure(stated: Option<u32>, on_success: MemorySemantics, orders: Orders) -> MemorySemantics {
    match stated.map(MemorySemantics::from_bits_retain) {
        Some(stated) if on_success.intersects(ORDER) && orders.contains(order_of(stated)) => stated,
        _ if on_success.contains(SEQUENTIAL) => on_success,
        _ if on_success.intersects(ACQUIRE | ACQUIRE_RELEASE) => (on_success - ORDER) | ACQUIRE,
        _ => MemorySemantics::empty(),
    }
}

/// Without `cl_ext_float_atomics`, the environment has atomics on integers alone.
fn access_as_integer(b: &mut Builder, inst: Inst) -> Option<Edit> {
    let Op::Spirv(opcode @ (Opcode::AtomicLoad | Opcode::AtomicStore | Opcode::AtomicExchange)) =
        b.body[inst].op
    else {
        return None;
    };
    let (result, mut operands) = (b.body[inst].ty, b.operands(inst));
    let float = operands.get(3).map_or(result, |&value| b.type_of(value));
    if !matches!(float, Type::FLOAT | Type::DOUBLE) {
        return None;
    }
    let integer = b.module.types.int(b.module.bits_of(float) as u32);
    operands[0] = b.point_to(operands[0], integer);
    if let Some(value) = operands.get_mut(3) {
        *value = b.bitcast(*value, integer);
    }
    let bits = b.spirv(opcode, if result == Type::VOID { result } else { integer }, &operands);
    Some(Edit::replace_or_remove(result, b.bitcast(bits, result)))
}
