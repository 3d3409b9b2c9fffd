//! A module, its functions and its globals.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use bstr::BStr;

use crate::instruction::keywords;
use crate::origins::Origins;
use crate::tables::{Interner, define_id};
use crate::{
    AddressSpace, Align, Attachment, Attributes, Attrs, Bodies, CallingConvention, Const, ConstKind,
    Constant, DataLayout, Decorated, Error, Md, Metadata, Mode, Pos, Signature, SpirvFacts, Strings, Symbol,
    Table, Type, Types,
};

define_id! {
    /// A function.
    FuncId
}

define_id! {
    /// A global variable or an alias.
    GlobalId
}

pub struct Module {
    /// The target triple; empty if the input has none.
    pub triple: String,
    pub layout: DataLayout,
    pub source_filename: Option<Symbol>,
    /// Whether the input gave pointers their pointees, so that a pointer to `i8` means just that.
    pub typed_pointers: bool,
    pub strings: Strings,
    pub types: Types,
    pub metadata: Table<Md, Metadata>,
    pub named_metadata: Vec<(Symbol, Vec<Md>)>,
    /// Boxed, since a table that is growing has much room to spare.
    pub functions: Table<FuncId, Box<Function>>,
    pub globals: Table<GlobalId, Global>,
    pub spirv: SpirvFacts,
    pub origins: Origins,
    /// The size of what the module was read from, to which some limits are in proportion.
    pub input_bytes: usize,
    pub(crate) bodies: Bodies,
    pub(crate) expanded_parts: AtomicUsize,
    pub(crate) constants: Interner<Const, Constant>,
    /// The first `i32`s, which number lanes, members and bits, and so are asked for again and again.
    pub(crate) small_numbers: [OnceLock<Const>; 64],
    pub(crate) attribute_lists: Interner<Attrs, Attributes>,
}

keywords!(Linkage {
    External = "external", ExternWeak = "extern_weak", AvailableExternally = "available_externally",
    LinkOnce = "linkonce", LinkOnceOdr = "linkonce_odr", Weak = "weak", WeakOdr = "weak_odr",
    Common = "common", Appending = "appending", Internal = "internal", Private = "private",
});

impl Linkage {
    /// Whether other modules cannot see the symbol.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private)
    }
}

pub struct Function {
    pub name: Symbol,
    pub linkage: Linkage,
    /// A kernel is a function whose convention is [`CallingConvention::Kernel`].
    pub convention: CallingConvention,
    pub attributes: Attrs,
    pub attachments: Vec<Attachment>,
    pub modes: Vec<Mode>,
    pub decorations: Vec<Decorated>,
    /// The number of a parameter, and a decoration of it.
    pub param_decorations: Vec<(u32, Decorated)>,
    /// It is a kernel of the source, for which an entry point of the same name stands.
    pub is_wrapped_kernel: bool,
    /// It is a declaration for which linking will bring a definition, so it is no builtin whatever its name.
    pub is_defined_elsewhere: bool,
    /// A removed function has no body and is in no output, and nothing may refer to it.
    pub removed: bool,
    pub pos: Pos,
    pub(crate) is_defined: bool,
    ty: Type,
    address: Const,
}

impl Function {
    /// The function's type, a [`TypeKind::Function`](crate::TypeKind::Function).
    pub fn ty(&self) -> Type {
        self.ty
    }

    pub fn address(&self) -> Const {
        self.address
    }

    pub fn is_kernel(&self) -> bool {
        self.convention == CallingConvention::Kernel
    }

    pub fn is_declaration(&self) -> bool {
        !self.is_defined
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum GlobalKind {
    Variable,
    Constant,
    /// Another name for its initialiser, which is an address.
    Alias,
}

pub struct Global {
    pub name: Symbol,
    pub kind: GlobalKind,
    pub linkage: Linkage,
    /// `None` for a declaration.
    pub initializer: Option<Const>,
    pub align: Option<Align>,
    pub unnamed_addr: bool,
    /// The host may write it before a kernel runs, so its initialiser says nothing about what a load gives.
    pub externally_initialized: bool,
    /// It stays in the output though nothing uses it, as a member of `llvm.used` does.
    pub is_retained: bool,
    pub section: Option<Symbol>,
    pub attributes: Attrs,
    pub attachments: Vec<Attachment>,
    pub decorations: Vec<Decorated>,
    /// A removed global is in no output, and nothing may refer to it.
    pub removed: bool,
    pub pos: Pos,
    ty: Type,
    space: AddressSpace,
    address: Const,
}

impl Global {
    /// Whether it is a variable of explicit SIMD code, of which each thread has its own.
    pub fn is_in_registers(&self) -> bool {
        let is_marked = |it: &Decorated| it.kind == llspv_grammar::Decoration::VectorComputeVariableINTEL;
        self.space == AddressSpace::PRIVATE && self.decorations.iter().any(is_marked)
    }

    /// The type of the value that it holds.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// What every load of it gives, if that is known.
    pub fn fixed_value(&self) -> Option<Const> {
        self.initializer.filter(|_| self.kind == GlobalKind::Constant && !self.externally_initialized)
    }

    pub fn space(&self) -> AddressSpace {
        self.space
    }

    pub fn address(&self) -> Const {
        self.address
    }
}

impl Default for Module {
    fn default() -> Self {
        let module = Self {
            triple: String::new(),
            layout: DataLayout::default(),
            source_filename: None,
            typed_pointers: false,
            strings: Strings::default(),
            types: Types::default(),
            metadata: Table::default(),
            named_metadata: Vec::new(),
            functions: Table::default(),
            globals: Table::default(),
            spirv: SpirvFacts::default(),
            origins: Origins::default(),
            input_bytes: 0,
            bodies: Bodies::default(),
            expanded_parts: AtomicUsize::new(0),
            constants: Interner::default(),
            small_numbers: [const { OnceLock::new() }; _],
            attribute_lists: Interner::default(),
        };
        module.intern_attributes(Attributes::default());
        module
    }
}

impl Module {
    /// Makes what the tables hold now quicker to reach, and to find again without a lock. It changes no id.
    pub fn settle(&mut self) {
        self.strings.0.settle();
        self.types.settle();
        self.constants.settle();
        self.attribute_lists.settle();
        self.metadata.settle();
        self.functions.settle();
        self.globals.settle();
    }

    /// Declares an external `spir_func` of the function type `ty`.
    pub fn add_function(&self, name: Symbol, ty: Type, attributes: Attrs) -> FuncId {
        self.functions.push_with(|id| {
            Box::new(Function {
                name,
                linkage: Linkage::External,
                convention: CallingConvention::Function,
                attributes,
                attachments: Vec::new(),
                modes: Vec::new(),
                decorations: Vec::new(),
                param_decorations: Vec::new(),
                is_defined: false,
                is_wrapped_kernel: false,
                is_defined_elsewhere: false,
                removed: false,
                pos: Pos::UNKNOWN,
                ty,
                address: self.new_address(ty, self.layout.program_space, ConstKind::Function(id)),
            })
        })
    }

    /// Renumbers the functions from the `first` on, which have no bodies, so that they are in the order of `key`. Only their addresses follow.
    pub fn sort_functions<Key: Ord>(&mut self, first: usize, key: impl Fn(&Function) -> Key) {
        let functions = self.functions.tail_mut(first);
        functions.sort_by_cached_key(|function| key(function));
        for (index, function) in (first..).zip(functions) {
            self.constants.table[function.address].kind = ConstKind::Function(index.into());
        }
    }

    /// Declares an external variable.
    pub fn add_global(&self, name: Symbol, ty: Type, space: AddressSpace) -> GlobalId {
        self.add_global_with(name, ty, space, |_| ())
    }

    /// Adds a private constant that holds `value`.
    pub fn add_constant_global(
        &self,
        name: Symbol,
        value: Const,
        space: AddressSpace,
        align: Align,
    ) -> GlobalId {
        self.add_global_with(name, self.constant(value).ty, space, |global| {
            global.kind = GlobalKind::Constant;
            global.linkage = Linkage::Private;
            global.initializer = Some(value);
            global.align = Some(align);
            global.unnamed_addr = true;
        })
    }

    /// Declares an external variable, and lets `fill` change it.
    pub fn add_global_with(
        &self,
        name: Symbol,
        ty: Type,
        space: AddressSpace,
        fill: impl FnOnce(&mut Global),
    ) -> GlobalId {
        self.globals.push_with(|id| {
            let mut global = Global {
                name,
                kind: GlobalKind::Variable,
                linkage: Linkage::External,
                initializer: None,
                align: None,
                unnamed_addr: false,
                externally_initialized: false,
                is_retained: false,
                section: None,
                attributes: Attrs::NONE,
                attachments: Vec::new(),
                decorations: Vec::new(),
                removed: false,
                pos: Pos::UNKNOWN,
                ty,
                space,
                address: self.new_address(ty, space, ConstKind::Global(id)),
            };
            fill(&mut global);
            global
        })
    }

    /// An address is not interned, so that its type can follow that of its owner.
    fn new_address(&self, pointee: Type, space: AddressSpace, kind: ConstKind) -> Const {
        self.constants.table.push(Constant { ty: self.types.pointer_to(pointee, space), kind })
    }

    /// An address whose owner a reader has not met yet: see [`claim_address`](Self::claim_address).
    pub fn reserve_address(&self, ty: Type) -> Const {
        self.constants.table.push(Constant { ty, kind: ConstKind::Undef })
    }

    /// Makes `reserved` the address of the function or global whose address, unused so far, is `unused`.
    pub fn claim_address(&mut self, reserved: Const, unused: Const) {
        let placeholder = self.constant(reserved).clone();
        let address = std::mem::replace(&mut self.constants.table[unused], placeholder);
        match address.kind {
            ConstKind::Function(id) => self.functions[id].address = reserved,
            ConstKind::Global(id) => self.globals[id].address = reserved,
            _ => {}
        }
        self.constants.table[reserved] = address;
    }

    /// Changes a function's type and address space, and with them the type of its address.
    pub fn retype_function(&mut self, id: FuncId, ty: Type, space: AddressSpace) {
        let function = &mut self.functions[id];
        function.ty = ty;
        self.constants.table[function.address].ty = self.types.pointer_to(ty, space);
    }

    /// Changes a global's type and address space, and with them the type of its address.
    pub fn retype_global(&mut self, id: GlobalId, ty: Type, space: AddressSpace) {
        let global = &mut self.globals[id];
        (global.ty, global.space) = (ty, space);
        self.constants.table[global.address].ty = self.types.pointer_to(ty, space);
    }

    pub fn function_space(&self, id: FuncId) -> AddressSpace {
        self.types.space(self.constant(self.functions[id].address).ty).unwrap_or_default()
    }

    pub fn signature(&self, id: FuncId) -> &Signature {
        self.types.as_signature(self.functions[id].ty).expect("a function has a function type")
    }

    pub fn function_name(&self, id: FuncId) -> &BStr {
        &self.strings[self.functions[id].name]
    }

    pub fn global_name(&self, id: GlobalId) -> &BStr {
        &self.strings[self.globals[id].name]
    }

    /// The functions that are not removed, in order.
    pub fn live_functions(&self) -> impl Iterator<Item = (FuncId, &Function)> {
        self.functions.ids().map(|id| (id, &*self.functions[id])).filter(|(_, function)| !function.removed)
    }

    /// The globals that are not removed, in order.
    pub fn live_globals(&self) -> impl Iterator<Item = (GlobalId, &Global)> {
        self.globals.ids().map(|id| (id, &self.globals[id])).filter(|(_, global)| !global.removed)
    }

    /// The names of the functions, then of the globals, that are not removed. Some may be empty.
    pub fn symbol_names(&self) -> impl Iterator<Item = Symbol> {
        let functions = self.live_functions().map(|(_, function)| function.name);
        functions.chain(self.live_globals().map(|(_, global)| global.name))
    }

    /// Places an error in a function.
    pub fn blame(&self, id: FuncId, error: Error) -> Error {
        error.at(self.functions[id].pos).in_function(id, self.function_name(id))
    }
}
