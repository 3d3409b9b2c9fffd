//! Lists the types, constants, metadata and attributes that a module uses, in the order of first use.

use llspv_ir::debug::{Field, FieldValue};
use llspv_ir::{
    Attachment, Attrs, Const, ConstKind, Error, FuncId, GlobalKind, IdMap, Md, Metadata, Module, Op, Pos,
    Result, Symbol, Type, TypeKind, ValueFlags,
};

use super::expressions::is_removed;
use super::mentions::{Finder, Mention};
use super::without_no_op_casts;
use crate::Release;

/// Numbers things from zero.
pub(crate) struct Numbering<Id> {
    pub items: Vec<Id>,
    numbers: IdMap<Id, u32>,
}

impl<Id> Default for Numbering<Id> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: IdMap::default() }
    }
}

impl<Id: Copy + Into<usize>> Numbering<Id> {
    /// The number of something that is listed.
    #[inline]
    pub(crate) fn of(&self, id: Id) -> u64 {
        self.numbers.get(id).expect("the inventory lists all that is written").into()
    }

    #[inline(always)]
    fn contains(&self, id: Id) -> bool {
        self.numbers.get(id).is_some()
    }

    /// Lists `id`, and says whether it is new.
    #[inline(always)]
    pub(crate) fn add(&mut self, id: Id) -> bool {
        let is_new = !self.contains(id);
        if is_new {
            self.add_new(id);
        }
        is_new
    }

    #[inline(never)]
    fn add_new(&mut self, id: Id) {
        self.numbers.insert(id, self.items.len() as u32);
        self.items.push(id);
    }

    /// Gives `id` the number of something that is listed, and is written the same.
    fn alias(&mut self, id: Id, listed: Id) {
        self.numbers.insert(id, self.of(listed) as u32);
    }
}

#[derive(Default)]
pub(crate) struct Inventory {
    /// Each after its parts, except that with typed pointers the identified structs come last.
    pub types: Numbering<Type>,
    /// The addresses of variables, functions and aliases, and then the others, each after its parts.
    pub constants: Numbering<Const>,
    pub attributes: Numbering<Attrs>,
    /// Every node but the strings and constants.
    pub nodes: Numbering<Md>,
    /// The locations of instructions, which bitcode writes inline rather than as nodes.
    pub locations: Numbering<Md>,
    pub node_strings: Numbering<Symbol>,
    pub node_constants: Numbering<Const>,
    /// The kinds of attachment.
    pub kinds: Numbering<Symbol>,
    /// Whether a debug instruction has no value, and so needs an empty tuple.
    pub has_valueless_debug: bool,
    /// Whether a call does not fit what its callee points to.
    pub has_mistyped_call: bool,
}

impl Inventory {
    pub(super) fn new(module: &Module, release: Release) -> Result<Self> {
        let mut walk = Walk { module, release, found: Self::default(), structs: Numbering::default() };
        let find = |finder: &mut Finder, (id, body)| Ok((id, finder.find(body)));
        let new_finder = || Finder::new(module, release);
        llspv_ir::parallel::stream(module.bodies().collect(), new_finder, find, |found| {
            walk.module_level()?;
            for of_body in found {
                let (id, mentions) = of_body?;
                walk.body(id, mentions)?;
            }
            Ok(())
        })?;
        let mut next = 0;
        while let Some(&ty) = walk.structs.items.get(next) {
            module.types.parts(ty).try_for_each(|member| walk.ty(member))?;
            walk.found.types.add(ty);
            next += 1;
        }
        Ok(walk.found)
    }
}

struct Walk<'m> {
    module: &'m Module,
    release: Release,
    found: Inventory,
    /// Identified structs that are still to be listed. With typed pointers they can form chains of any length, so
    /// they are queued rather than visited recursively.
    structs: Numbering<Type>,
}

impl Walk<'_> {
    fn module_level(&mut self) -> Result<()> {
        let module = self.module;
        let globals = |aliases| {
            let globals = module.live_globals().map(|(_, global)| global);
            globals.filter(move |global| (global.kind == GlobalKind::Alias) == aliases)
        };
        let functions =
            module.live_functions().map(|(_, function)| (function.address(), function.attributes));
        let [variables, aliases] =
            [false, true].map(|aliases| globals(aliases).map(|global| (global.address(), global.attributes)));
        for (address, attributes) in variables.chain(functions).chain(aliases) {
            let pointer = module.constant(address).ty;
            module.types.pointee(pointer).into_iter().chain([pointer]).try_for_each(|ty| self.ty(ty))?;
            self.found.constants.add(address);
            self.attributes(attributes)?;
        }
        for (_, global) in module.live_globals() {
            global
                .initializer
                .map_or(Ok(()), |value| self.constant(value))
                .map_err(|error| error.at(global.pos))?;
            self.attachments(&global.attachments)?;
        }
        module.named_metadata.iter().flat_map(|(_, nodes)| nodes).try_for_each(|&node| self.node(node))?;
        module.live_functions().try_for_each(|(_, function)| self.attachments(&function.attachments))
    }

    fn body(&mut self, id: FuncId, mentions: Vec<(Mention, Pos)>) -> Result<()> {
        let module = self.module;
        let add = |(mention, pos)| self.mention(mention).map_err(|error| module.blame(id, error.at(pos)));
        mentions.into_iter().try_for_each(add)
    }

    fn mention(&mut self, mention: Mention) -> Result<()> {
        match mention {
            Mention::Type(ty) => self.ty(ty)?,
            Mention::Constant(constant) => self.constant(constant)?,
            Mention::Attributes(attributes) => self.attributes(attributes)?,
            Mention::Node(node) => self.node(node)?,
            Mention::Attachment(attachment) => self.attachments(&[attachment])?,
            Mention::ValuelessDebug => self.found.has_valueless_debug = true,
            Mention::MistypedCall => self.found.has_mistyped_call = true,
            Mention::Location(location) => {
                if self.found.locations.add(location)
                    && let Metadata::Location(at) = self.module.metadata[location]
                {
                    [at.scope].into_iter().chain(at.inlined_at).try_for_each(|node| self.node(node))?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn ty(&mut self, ty: Type) -> Result<()> {
        if self.found.types.contains(ty) { Ok(()) } else { self.new_type(ty) }
    }

    #[inline(never)]
    fn new_type(&mut self, ty: Type) -> Result<()> {
        let types = &self.module.types;
        match &types[ty] {
            TypeKind::Struct(made) if made.name.is_some() && self.module.typed_pointers => {
                self.structs.add(ty);
                return Ok(());
            }
            &TypeKind::Pointer { space, .. } if !self.module.typed_pointers => {
                self.found.types.add(types.pointer(space));
                self.found.types.alias(ty, types.pointer(space));
                return Ok(());
            }
            TypeKind::Target(_) => {
                self.release.require(16, format_args!("the type `{}`", self.module.show(ty)))?
            }
            _ => {}
        }
        types.parts(ty).try_for_each(|part| self.ty(part))?;
        self.found.types.add(ty);
        Ok(())
    }

    #[inline(always)]
    fn constant(&mut self, constant: Const) -> Result<()> {
        if self.found.constants.contains(constant) { Ok(()) } else { self.new_constant(constant) }
    }

    #[inline(never)]
    fn new_constant(&mut self, constant: Const) -> Result<()> {
        let module = self.module;
        let plain = without_no_op_casts(module, constant);
        if plain != constant {
            self.constant(plain)?;
            self.found.constants.alias(constant, plain);
            return self.ty(module.constant(constant).ty);
        }
        let ty = module.constant(constant).ty;
        match &module.constant(constant).kind {
            ConstKind::Metadata(node) => return self.node(*node),
            ConstKind::Global(_) | ConstKind::Function(_) => {
                return Err(Error::bug("a function or global that was removed is still in use"));
            }
            ConstKind::Expr(expr) if is_removed(expr.op, self.release) => {
                let message = format_args!(
                    "metadata holds an operation that is no constant in LLVM {}",
                    self.release.0
                );
                return Err(Error::unsupported(message));
            }
            ConstKind::Expr(expr) if let Op::Gep { source } = expr.op => self.ty(source)?,
            ConstKind::InlineAsm(_) => module.types.parts(ty).try_for_each(|signature| self.ty(signature))?,
            _ => {}
        }
        self.ty(ty)?;
        module.constant_parts(constant).iter().try_for_each(|&part| self.constant(part))?;
        self.found.constants.add(constant);
        Ok(())
    }

    #[inline]
    fn attributes(&mut self, attrs: Attrs) -> Result<()> {
        if attrs == Attrs::NONE || !self.found.attributes.add(attrs) {
            return Ok(());
        }
        let typed = self
            .module
            .attributes(attrs)
            .params
            .iter()
            .filter(|param| param.flags.intersects(ValueFlags::TYPED));
        typed.filter_map(|param| param.pointee).try_for_each(|ty| self.ty(ty))
    }

    fn attachments(&mut self, attachments: &[Attachment]) -> Result<()> {
        attachments.iter().try_for_each(|attachment| {
            self.found.kinds.add(attachment.kind);
            self.node(attachment.node)
        })
    }

    fn node(&mut self, root: Md) -> Result<()> {
        if self.found.nodes.contains(root) {
            return Ok(());
        }
        let mut pending = smallvec::SmallVec::<[Md; 16]>::from_slice(&[root]);
        while let Some(node) = pending.pop() {
            match &self.module.metadata[node] {
                Metadata::String(text) => drop(self.found.node_strings.add(*text)),
                Metadata::Constant(constant) => {
                    self.constant(*constant)?;
                    self.found.node_constants.add(*constant);
                }
                _ if !self.found.nodes.add(node) => {}
                Metadata::Tuple { items, .. } => pending.extend(items.iter().rev().flatten().copied()),
                Metadata::Location(location) => {
                    pending.extend(location.inlined_at.into_iter().chain([location.scope]))
                }
                Metadata::Expression(_) => {}
                Metadata::Debug(debug) => {
                    if debug.flag(Field::LanguageName) {
                        self.release.require(22, "`sourceLanguageName`")?;
                    }
                    debug.nodes().rev().for_each(|inner| pending.push(inner));
                    for &value in debug.values() {
                        if let FieldValue::String(text) = value {
                            self.found.node_strings.add(text);
                        }
                    }
                }
            }
        }
        Ok(())
    }
}
