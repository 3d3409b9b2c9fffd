//! What every pass on a body is given: the profile and options, cached facts about types, and a limit on how far
//! the body may grow. It also has the helpers that replace one instruction by another.

use std::sync::atomic::{AtomicUsize, Ordering};

use llspv_grammar::{Extension, Profile};
use llspv_ir::{
    Attrs, Body, Builder, Edit, Error, Flags, FloatKind, FuncId, IdMap, Inst, Kinds, Module, Op, Result,
    Type, Value, limits,
};
use rustc_hash::FxHashSet;

use super::handles::sampled_images;
use super::legal::Needs;
use super::memo::Memo;
use super::type_facts::TypeFacts;
use crate::{PassOptions, Session, Watch};

/// How far bodies may grow, over all the passes that expand them.
pub struct Budget {
    /// How many instructions each body had at first. Its allowance is a multiple of that, so growth does not compound.
    sizes: IdMap<FuncId, usize>,
    /// How much of [`limits::LEGALISED_INSTRUCTIONS`] is used.
    spent: AtomicUsize,
}

/// What the work on all bodies has in common.
pub struct Shared<'a> {
    pub profile: Profile,
    pub options: &'a PassOptions,
    pub watch: &'a Watch,
    budget: &'a Budget,
    pub has_bfloat: bool,
    pub sampled_image_types: FxHashSet<Type>,
    pub is_explicit_simd: bool,
    /// Which types are known to be [ordinary](TypeFacts::ordinary). Bodies ask this of nearly every value.
    pub ordinary: Vec<bool>,
    /// Whether it is known that no constant needed a pass when the work began.
    pub had_plain_constants: bool,
    type_count: usize,
    constant_count: usize,
}

impl<'a> Shared<'a> {
    pub fn new(module: &Module, session: &'a mut Session) -> Self {
        let sizes = || module.bodies().map(|(id, body)| (id, body.inst_count())).collect();
        let budget =
            session.budget.get_or_insert_with(|| Budget { sizes: sizes(), spent: AtomicUsize::new(0) });
        let has_bfloat = module.types.ids().any(|ty| module.types.float_kind(ty) == Some(FloatKind::BFloat));
        Self {
            profile: session.profile,
            options: &session.options,
            watch: session.watch,
            budget,
            has_bfloat,
            sampled_image_types: module
                .types
                .ids()
                .filter(|&ty| sampled_images::is_one(module, ty))
                .collect(),
            is_explicit_simd: crate::profile::explicit_simd::is_used(module),
            ordinary: Vec::new(),
            had_plain_constants: false,
            type_count: module.types.count(),
            constant_count: module.constant_count(),
        }
    }
}

/// One thread's view of what is legal: the shared settings, and its own caches of facts about types and constants.
pub struct Rules<'a> {
    pub shared: &'a Shared<'a>,
    pub types: Memo<TypeFacts>,
    pub constants: Memo<Needs>,
}

impl<'a> Rules<'a> {
    pub fn new(shared: &'a Shared) -> Self {
        Self { shared, types: Memo::new(shared.type_count), constants: Memo::new(shared.constant_count) }
    }

    /// The context for work outside any body.
    pub fn on<'b>(&'b self, module: &'b Module) -> Context<'b> {
        let ceiling = limits::LEGALISED_INSTRUCTIONS;
        Context { module, rules: self, result: Type::VOID, attributes: Attrs::NONE, ceiling }
    }

    pub fn allows(&self, extension: Extension) -> bool {
        self.shared.profile.allows(extension)
    }

    /// Runs `work` on the body of a function, and counts what it adds beyond the body's own allowance against the
    /// limit for the module.
    pub fn within_budget(
        &self,
        module: &Module,
        id: FuncId,
        body: &mut Body,
        work: impl FnOnce(Context, &mut Body) -> Result<()>,
    ) -> Result<()> {
        let (outside, free) =
            (self.on(module), self.shared.budget.sizes.get(id).unwrap_or(0) * limits::LEGALISED_GROWTH);
        let paid_for = free.max(body.inst_count());
        let (result, attributes) = (module.signature(id).result, module.functions[id].attributes);
        work(Context { result, attributes, ceiling: outside.ceiling + free, ..outside }, body)?;
        match body.inst_count().saturating_sub(paid_for) {
            0 => Ok(()),
            charge => outside.afford(self.shared.budget.spent.fetch_add(charge, Ordering::Relaxed) + charge),
        }
    }
}

/// Which instructions may have other needs after a pass than before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Touched {
    OnlyNew,
    Any,
}

/// What a pass on one body is given.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub module: &'a Module,
    pub rules: &'a Rules<'a>,
    /// The result type and attributes of the function at hand.
    pub result: Type,
    pub attributes: Attrs,
    /// How many instructions the body at hand may come to.
    ceiling: usize,
}

impl Context<'_> {
    pub fn allows(self, extension: Extension) -> bool {
        self.rules.allows(extension)
    }

    /// Fails if a body of so many instructions is past the limit.
    pub fn afford(self, instructions: usize) -> Result<()> {
        if instructions <= self.ceiling {
            return Ok(());
        }
        let what = "the number of instructions added to spell out what SPIR-V lacks";
        Err(Error::limit(what, limits::LEGALISED_INSTRUCTIONS)
            .with_hint("use narrower integers, shorter vectors or smaller aggregates as values"))
    }

    /// Fails if taking a value of type `ty` apart would pass the limit.
    pub fn afford_parts(self, body: &Body, ty: Type) -> Result<()> {
        self.afford(body.inst_count().saturating_add(self.facts(ty).weight as usize))
    }

    /// Calls `lower` on each instruction that has `need`, and applies the edit that it returns.
    pub fn lower_each(
        self,
        body: &mut Body,
        need: Needs,
        lower: fn(Context, &mut Builder, Inst) -> Result<Edit>,
    ) -> Result<Touched> {
        let first_new = body.inst_count();
        let (mut forwarded, mut touched) = (false, Touched::OnlyNew);
        // A struct is left to `member_of_new_pair`, which must see that it is new.
        let is_in_place = need == Needs::INTRINSICS && !body.may_have_result(Type::is_struct);
        let has_need = |body: &Body, inst| self.needs_unless_plain(body, inst).intersects(need);
        let is_wanted =
            |body: &Body, inst: Inst| matches!(body[inst].op, Op::ExtractValue) || has_need(body, inst);
        body.rewrite_where(self.module, need.kinds() | Kinds::MEMBERS, is_wanted, |b, inst| {
            if let Some(member) = member_of_new_pair(b, inst, first_new) {
                (forwarded, touched) = (true, Touched::Any);
                return Ok(Edit::Replace(member));
            }
            if matches!(b.body[inst].op, Op::ExtractValue) && !has_need(b.body, inst) {
                return Ok(Edit::Keep);
            }
            let first_built = b.body.inst_count();
            let edit = lower(self, b, inst)?;
            self.afford(b.body.inst_count())?;
            if is_in_place && leaves_only_new(edit, first_built) {
                return Ok(b.in_place(inst, edit, first_built));
            }
            touched = Touched::Any;
            Ok(edit)
        })?;
        if forwarded {
            remove_unused_since(body, first_new);
        }
        Ok(touched)
    }
}

/// Whether all that stands for an instruction after `edit` was built at `first_built` or later.
fn leaves_only_new(edit: Edit, first_built: usize) -> bool {
    match edit {
        Edit::Keep => false,
        Edit::Replace(value) => value.as_inst().is_some_and(|made| made.index() >= first_built),
        Edit::Remove => true,
    }
}

/// Folds an `extractvalue` of a struct that this pass has just built for a result such as `{ value, overflowed }`.
fn member_of_new_pair(b: &Builder, inst: Inst, first_new: usize) -> Option<Value> {
    let (Op::ExtractValue, &[mut whole, index]) = (b.body[inst].op, b.body.operands(inst)) else {
        return None;
    };
    for _ in 0..2 {
        let made = whole.as_inst().filter(|made| made.index() >= first_new)?;
        match (b.body[made].op, b.body.operands(made)) {
            (Op::InsertValue, &[_, member, at]) if at == index => return Some(member),
            (Op::InsertValue, &[rest, _, _]) => whole = rest,
            _ => break,
        }
    }
    None
}

/// Removes what a pass built and nothing uses. The input's own dead code stays.
pub fn remove_unused_since(body: &mut Body, first_new: usize) {
    body.remove_unused(|body, inst| inst.index() >= first_new && body[inst].op.is_pure());
}

/// Builds an instruction that stands for `inst`, with its flags, metadata and decorations.
pub fn in_place_of(b: &mut Builder, inst: Inst, op: Op, ty: Type, operands: &[Value]) -> Value {
    let new = b.add(op, b.body[inst].flags, ty, operands);
    b.body.copy_annotations(inst, new);
    new.into()
}

/// Builds `inst` again on other operands, without `nsw`, `nuw` and `exact`, which held for its old type only.
pub fn without_poison_flags(b: &mut Builder, inst: Inst, ty: Type, operands: &[Value]) -> Value {
    b.body[inst].flags -= Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP | Flags::EXACT;
    in_place_of(b, inst, b.body[inst].op, ty, operands)
}
