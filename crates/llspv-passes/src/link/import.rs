//! Copies the strings, types, constants and metadata of one module into another, and renumbers what refers to them.

use std::cell::RefCell;

use llspv_ir::debug::{DebugNode, FieldValue};
use llspv_ir::{
    Attachment, Attrs, Body, Const, ConstKind, Constant, Decorated, IdMap, InlineAsm, Inst, Literal,
    Location, Md, Metadata, Mode, Module, Op, Symbol, Type, TypeKind, limits,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// The identified structs that the inputs share.
#[derive(Default)]
pub struct Structs(RefCell<FxHashMap<StructKey, Type>>);

#[derive(PartialEq, Eq, Hash)]
struct StructKey {
    name: Symbol,
    /// `None` if it is opaque.
    members: Option<Vec<Type>>,
    is_packed: bool,
}

/// Each method takes an id of the source, and gives the id that it has in `target`.
pub struct Importer<'m> {
    pub source: &'m Module,
    structs: &'m Structs,
    types: IdMap<Type, Type>,
    /// The structs whose members are being imported.
    open_structs: FxHashSet<Type>,
    /// The structs that were made before their members were known.
    memberless: Vec<Type>,
    /// A decoration of a member would spread to every input that shared the struct.
    decorated_structs: FxHashSet<Type>,
    attributes: IdMap<Attrs, Attrs>,
    constants: IdMap<Const, Const>,
    /// Where the source's nodes start in the target, which has them all in their order.
    first_node: usize,
}

impl<'m> Importer<'m> {
    pub fn new(source: &'m Module, structs: &'m Structs) -> Self {
        Self {
            source,
            structs,
            types: IdMap::default(),
            open_structs: FxHashSet::default(),
            memberless: Vec::new(),
            decorated_structs: source.spirv.member_decorations.iter().map(|&(ty, ..)| ty).collect(),
            attributes: IdMap::default(),
            constants: IdMap::default(),
            first_node: 0,
        }
    }

    pub fn symbol(&self, target: &Module, text: Symbol) -> Symbol {
        target.strings.intern(&self.source.strings[text])
    }

    pub fn ty(&mut self, target: &Module, ty: Type) -> Type {
        let imported = self.nested_type(target, ty, 0);
        while let Some(old) = self.memberless.pop() {
            if let Some(made) = self.source.types.as_struct(old).filter(|made| !made.is_opaque()) {
                let (new, members) = (self.nested_type(target, old, 0), self.parts(target, old, 0));
                target.types.define_struct(new, &members, made.is_packed());
            }
        }
        imported
    }

    fn parts(&mut self, target: &Module, ty: Type, depth: usize) -> Vec<Type> {
        self.source.types.parts(ty).map(|part| self.nested_type(target, part, depth + 1)).collect()
    }

    fn nested_type(&mut self, target: &Module, ty: Type, depth: usize) -> Type {
        if let Some(known) = self.types.get(ty) {
            return known;
        }
        let (source, types) = (self.source, &target.types);
        let mut parts = || self.parts(target, ty, depth);
        let imported = match source.types[ty] {
            TypeKind::Void => Type::VOID,
            TypeKind::Label => Type::LABEL,
            TypeKind::Metadata => Type::METADATA,
            TypeKind::Token => types.intern(TypeKind::Token),
            TypeKind::Int(bits) => types.int(bits),
            TypeKind::Float(kind) => types.intern(TypeKind::Float(kind)),
            TypeKind::Pointer { space, .. } => types.pointer_to(parts()[0], space),
            TypeKind::Vector { len, .. } => types.vector(parts()[0], len),
            TypeKind::Array { len, .. } => types.array(parts()[0], len),
            TypeKind::Function(ref signature) => {
                let parts = parts();
                types.function(parts[0], &parts[1..], signature.variadic)
            }
            TypeKind::Target(ref handle) => {
                types.target(target.strings.intern(&source.strings[handle.name]), &parts(), &handle.ints)
            }
            TypeKind::Struct(ref made) => match made.name {
                None => types.literal_struct(&parts(), made.is_packed()),
                Some(name) => self.identified_struct(target, ty, self.symbol(target, name), depth),
            },
        };
        self.types.insert(ty, imported);
        imported
    }

    /// Equal structs become one, which saves casts. One that leads back to itself stays its input's own, and so does one at
    /// the end of a long chain of pointers.
    fn identified_struct(&mut self, target: &Module, ty: Type, name: Symbol, depth: usize) -> Type {
        let made = self.source.types.as_struct(ty).expect("the caller has matched it");
        let stays_apart = depth > limits::NESTING || self.decorated_structs.contains(&ty);
        if stays_apart || !self.open_structs.insert(ty) {
            self.memberless.push(ty);
            return target.types.identified_struct(name);
        }
        let members = self.parts(target, ty, depth);
        self.open_structs.remove(&ty);
        if let Some(recursive) = self.types.get(ty) {
            return recursive;
        }
        let key =
            StructKey { name, members: (!made.is_opaque()).then_some(members), is_packed: made.is_packed() };
        *self.structs.0.borrow_mut().entry(key).or_insert_with_key(|key| {
            let new = target.types.identified_struct(name);
            if let Some(members) = &key.members {
                target.types.define_struct(new, members, key.is_packed);
            }
            new
        })
    }

    pub fn attributes(&mut self, target: &Module, attrs: Attrs) -> Attrs {
        if let Some(known) = self.attributes.get(attrs) {
            return known;
        }
        let mut list = self.source.attributes(attrs).clone();
        let texts = list.strings.iter_mut().flat_map(|(key, value)| [key, value]);
        let texts = texts.chain(list.value_strings.iter_mut().flat_map(|(_, key, value)| [key, value]));
        list.keywords.iter_mut().chain(texts).for_each(|text| *text = self.symbol(target, *text));
        for value in list.params.iter_mut().chain([&mut list.result]) {
            value.pointee = value.pointee.map(|ty| self.ty(target, ty));
        }
        let imported = target.intern_attributes(list);
        self.attributes.insert(attrs, imported);
        imported
    }

    /// Says what becomes of a function's or a global's address. This must precede the import of any constant.
    pub fn set_address(&mut self, old: Const, new: Const) {
        self.constants.insert(old, new);
    }

    pub fn constant(&mut self, target: &Module, constant: Const) -> Const {
        if let Some(known) = self.constants.get(constant) {
            return known;
        }
        let source = self.source;
        let Constant { ty, kind } = source.constant(constant);
        let ty = self.ty(target, *ty);
        let parts: Vec<Const> =
            source.constant_parts(constant).iter().map(|&it| self.constant(target, it)).collect();
        let imported = match kind {
            ConstKind::Aggregate(_) => target.aggregate(ty, parts),
            ConstKind::Expr(expr) => target.expr(self.op(target, expr.op), expr.flags, ty, &parts),
            ConstKind::Metadata(node) => target.metadata_constant(self.node(*node)),
            ConstKind::InlineAsm(asm) => {
                let [text, constraints] = [asm.text, asm.constraints].map(|it| self.symbol(target, it));
                let asm = InlineAsm { text, constraints, has_side_effects: asm.has_side_effects };
                target.intern_constant(ty, ConstKind::InlineAsm(Box::new(asm)))
            }
            // It has been removed, and only metadata or an instruction that is in no block still names it.
            ConstKind::Global(_) | ConstKind::Function(_) => target.undef(ty),
            ConstKind::Int(_)
            | ConstKind::Float(_)
            | ConstKind::Wide(_)
            | ConstKind::Null
            | ConstKind::Undef
            | ConstKind::Poison => target.intern_constant(ty, kind.clone()),
        };
        self.constants.insert(constant, imported);
        imported
    }

    fn op(&mut self, target: &Module, op: Op) -> Op {
        match op {
            Op::Alloca { ty, align } => Op::Alloca { ty: self.ty(target, ty), align },
            Op::Gep { source } => Op::Gep { source: self.ty(target, source) },
            Op::Call { convention, attributes } => {
                Op::Call { convention, attributes: self.attributes(target, attributes) }
            }
            op => op,
        }
    }

    /// Copies every node. This must precede the import of anything that refers to one.
    pub fn import_metadata(&mut self, target: &Module) {
        let source = self.source;
        self.first_node = target.metadata.len();
        for node in source.metadata.ids() {
            target.metadata.push(match &source.metadata[node] {
                Metadata::String(text) => Metadata::String(self.symbol(target, *text)),
                Metadata::Constant(constant) => Metadata::Constant(self.constant(target, *constant)),
                Metadata::Tuple { distinct, items } => Metadata::Tuple {
                    distinct: *distinct,
                    items: items.iter().map(|item| item.map(|item| self.node(item))).collect(),
                },
                Metadata::Location(location) => Metadata::Location(Location {
                    scope: self.node(location.scope),
                    inlined_at: location.inlined_at.map(|call| self.node(call)),
                    ..*location
                }),
                Metadata::Expression(elements) => Metadata::Expression(elements.clone()),
                Metadata::Debug(node) => Metadata::Debug(Box::new(self.debug_node(target, node))),
            });
        }
    }

    fn debug_node(&self, target: &Module, old: &DebugNode) -> DebugNode {
        let mut new = old.clone();
        for &field in old.kind.fields() {
            match old.get(field) {
                FieldValue::String(text) => new.set(field, self.symbol(target, text)),
                FieldValue::Node(node) => new.set(field, self.node(node)),
                FieldValue::Absent | FieldValue::Int(_) => {}
            }
        }
        new
    }

    pub fn node(&self, node: Md) -> Md {
        Md::new(self.first_node + node.index())
    }

    pub fn attachment(&self, target: &Module, Attachment { kind, node }: Attachment) -> Attachment {
        Attachment { kind: self.symbol(target, kind), node: self.node(node) }
    }

    fn literal(&mut self, target: &Module, literal: Literal) -> Literal {
        match literal {
            Literal::Word(_) => literal,
            Literal::String(text) => Literal::String(self.symbol(target, text)),
            Literal::Constant(constant) => Literal::Constant(self.constant(target, constant)),
        }
    }

    pub fn decoration(&mut self, target: &Module, old: &Decorated) -> Decorated {
        Decorated {
            kind: old.kind,
            operands: old.operands.iter().map(|&it| self.literal(target, it)).collect(),
        }
    }

    pub fn mode(&mut self, target: &Module, old: &Mode) -> Mode {
        Mode { kind: old.kind, operands: old.operands.iter().map(|&it| self.literal(target, it)).collect() }
    }

    /// Makes a body of the source one of the target.
    pub fn renumber(&mut self, target: &Module, body: &mut Body) {
        for instruction in body.all_instructions_mut() {
            instruction.ty = self.ty(target, instruction.ty);
            instruction.op = self.op(target, instruction.op);
            instruction.location = instruction.location.map(|location| self.node(location));
        }
        for operand in body.all_operands_mut() {
            *operand = operand.as_const().map_or(*operand, |it| self.constant(target, it).into());
        }
        if body.has_attachments() || body.has_decorations() {
            for inst in (0..body.inst_count()).map(Inst::new) {
                for attachment in body.take_attachments(inst) {
                    body.attach(inst, self.attachment(target, attachment));
                }
                for decoration in body.take_decorations(inst) {
                    body.decorate(inst, self.decoration(target, &decoration));
                }
            }
        }
    }
}
