//! Turns a block into what SPIR-V wants: an entry point, and a literal that starts with its size and alignment.

use std::sync::LazyLock;

use bstr::{ByteSlice, Finder};
use llspv_ir::limits::BLOCK_BYTES;
use llspv_ir::{
    AddressSpace, Align, Body, Builder, CallingConvention, Error, FuncId, IntPredicate, Linkage, Module, Op,
    Result, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::names::Names;

/// The least alignment of a literal, and the bytes in its header.
const HEADER: Align = Align::EIGHT;

/// Whether a function is a block's invoke function or kernel. Every front end says so in its name.
pub fn is_block_function(module: &Module, id: FuncId) -> bool {
    static MARK: LazyLock<Finder> = LazyLock::new(|| Finder::new("_block_invoke"));
    MARK.find(module.function_name(id)).is_some()
}

/// A size and an alignment.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Extent {
    pub size: u32,
    pub align: Align,
}

impl Extent {
    pub fn new(size: u64, align: Align) -> Result<Self> {
        let size = u32::try_from(size).ok().filter(|&size| size < BLOCK_BYTES);
        Ok(Self {
            size: size.ok_or_else(|| Error::limit("the size of a block", BLOCK_BYTES))?,
            align: align.max(HEADER),
        })
    }

    fn bytes(self, module: &Module) -> Type {
        module.types.array(Type::I8, self.size.into())
    }
}

/// What the pointer that stands for a block points to.
#[derive(Clone, Copy)]
pub enum Captures {
    /// A literal with a header, in an allocation of this extent if one could be found.
    Literal(Option<Extent>),
    /// Captures with no header, as SPIR 2.0 and clang 5 have them. Drivers read the header, so these are
    /// copied into a literal, and out of it again by the entry point.
    Bare(Extent),
}

impl Captures {
    /// The operands Param, Param Size and Param Align.
    pub fn operands(self, builder: &mut Builder, block: Value) -> [Value; 3] {
        let (literal, extent) = match self {
            Self::Literal(extent) => (block, extent),
            Self::Bare(captures) => {
                let (literal, extent) = with_header(builder, block, captures);
                (literal, Some(extent))
            }
        };
        let bytes = builder.point_to(literal, Type::I8);
        let param = builder.move_to_space(bytes, AddressSpace::GENERIC);
        if let Some(Extent { size, align }) = extent {
            return [param, builder.i32(size), builder.i32(align.bytes() as u32)];
        }
        let [size, align] = [0, 4].map(|offset| {
            let field = builder.offset(param, offset);
            builder.load(Type::I32, field, Align::from_log2(2))
        });
        let is_small = builder.icmp_int(IntPredicate::Ult, align, HEADER.bytes());
        [param, size, builder.select(is_small, builder.i32(HEADER.bytes() as u32), align)]
    }
}

/// Copies bare captures into a new literal, where they start at their own alignment.
fn with_header(builder: &mut Builder, context: Value, captures: Extent) -> (Value, Extent) {
    let align = captures.align;
    let extent = Extent { size: captures.size + align.bytes() as u32, align };
    let literal = builder.local(extent.bytes(builder.module), align);
    for (offset, field) in [(0, extent.size), (4, align.bytes() as u32)] {
        let address = builder.offset(literal, offset);
        builder.store(address, builder.i32(field), align.at_offset(offset));
    }
    if captures.size > 0 {
        let target = builder.offset(literal, align.bytes());
        copy(builder, target, context, captures.size);
    }
    (literal, extent)
}

pub fn copy(builder: &mut Builder, target: Value, source: Value, bytes: u32) {
    let bytes = builder.int(builder.module.size_type(), bytes.into());
    builder.push(
        Op::MemCopy { target: Align::ONE, source: Align::ONE },
        Type::VOID,
        &[target, source, bytes],
    );
}

/// Raises the alignment of a literal's variable or global to what drivers assume, and gives it back.
pub fn realign(module: &mut Module, body: &mut Body, allocation: Value, ty: Type) -> Align {
    let natural = module.align_of(ty);
    let global = allocation.as_const().and_then(|address| module.as_global(address));
    let align = match (allocation.as_inst().map(|inst| &mut body[inst].op), global) {
        (Some(Op::Alloca { align, .. }), _) => align,
        (_, Some(global)) => &mut module.globals[global].align,
        _ => return HEADER,
    };
    *align.insert(align.unwrap_or(natural).max(HEADER))
}

/// The entry points for blocks, each made once.
pub struct EntryPoints {
    made: FxHashMap<(FuncId, Option<Extent>), FuncId>,
    names: Names,
}

impl EntryPoints {
    pub fn new(module: &Module) -> Self {
        Self { made: FxHashMap::default(), names: Names::of(module) }
    }

    /// The kernel that runs `invoke`: `invoke` itself if it is one with the right parameters.
    pub fn of(&mut self, module: &mut Module, invoke: FuncId, captures: Captures) -> Result<FuncId> {
        let bare = if let Captures::Bare(extent) = captures { Some(extent) } else { None };
        if let Some(&kernel) = self.made.get(&(invoke, bare)) {
            return Ok(kernel);
        }
        let (function, signature) = (&module.functions[invoke], module.signature(invoke));
        let is_local =
            |&ty| module.types.is_pointer(ty) && module.types.space(ty) == Some(AddressSpace::LOCAL);
        let Some((&first, locals)) = signature
            .params
            .split_first()
            .filter(|(first, rest)| module.types.is_pointer(**first) && rest.iter().all(is_local))
        else {
            let name = module.function_name(invoke);
            return Err(Error::invalid(format_args!(
                "`@{name}` is enqueued, so it must take its literal and then only pointers to local memory"
            )));
        };
        let literal = module.types.pointer(AddressSpace::GENERIC);
        let is_ready =
            function.is_kernel() && !function.is_declaration() && bare.is_none() && first == literal;
        let kernel = if is_ready {
            if let Some(stem) = undotted(module.function_name(invoke)) {
                let stem = stem.strip_suffix("_kernel").unwrap_or(&stem);
                module.functions[invoke].name = self.names.fresh(module, stem, "_kernel");
            }
            invoke
        } else {
            let params = [&[literal], locals].concat();
            self.wrap(module, invoke, &params, bare)
        };
        // SPIR-V wants pointers to bytes here, so state that pointee rather than let one be inferred.
        let count = module.signature(kernel).params.len();
        module.functions[kernel].attributes =
            module.edit_attributes(module.functions[kernel].attributes, |attributes| {
                (0..count).for_each(|index| attributes.param_mut(index).pointee = Some(Type::I8));
            });
        self.made.insert((invoke, bare), kernel);
        Ok(kernel)
    }

    fn wrap(&mut self, module: &mut Module, invoke: FuncId, params: &[Type], bare: Option<Extent>) -> FuncId {
        // Intel's runtime finds these kernels by both parts of the name.
        let name = module.function_name(invoke);
        let stem = if name.contains_str("_block_invoke") {
            undotted(name).unwrap_or_else(|| name.to_string())
        } else {
            format!("__{name}_block_invoke")
        };
        let name = self.names.fresh(module, &stem, "_kernel");
        let kernel = add_wrapper(module, name, params, invoke, |builder, literal| {
            let Some(captures) = bare.filter(|captures| captures.size > 0) else { return literal };
            // The driver's copy is not private memory, which is what a SPIR 2.0 invoke function points to.
            let private = builder.local(captures.bytes(builder.module), captures.align);
            let source = builder.offset(literal, captures.align.bytes());
            copy(builder, private, source, captures.size);
            private
        });
        (module.functions[kernel].convention, module.functions[kernel].linkage) =
            (CallingConvention::Kernel, Linkage::External);
        kernel
    }
}

/// With `-g`, clang may name a function's second block `_block_invoke.1`, but Intel's runtime looks for
/// `_block_invoke_`. `None` for a name with no such dot.
fn undotted(name: &bstr::BStr) -> Option<String> {
    let (function, number) = name.rsplit_once_str("_block_invoke.")?;
    Some(format!("{}_block_invoke_{}", function.as_bstr(), number.as_bstr()))
}

/// Adds an internal function that passes its parameters to `callee`, the first as `adapt` makes it.
pub fn add_wrapper(
    module: &mut Module,
    name: llspv_ir::Symbol,
    params: &[Type],
    callee: FuncId,
    adapt: impl FnOnce(&mut Builder, Value) -> Value,
) -> FuncId {
    module.define_function(name, params, |b, values| {
        b.pos = b.module.functions[callee].pos;
        let space = b.module.types.space(b.module.signature(callee).params[0]).unwrap_or_default();
        let first = adapt(b, values[0]);
        let first = b.move_to_space(first, space);
        b.call(callee, &[&[first], &values[1..]].concat());
        None
    })
}
