//! The module block's own records: the target, global variables, aliases and function headers.

use bstr::ByteSlice;
use llspv_ir::{
    AddressSpace, Body, Const, DataLayout, Error, FuncId, GlobalId, GlobalKind, Linkage, Module, Result,
    Symbol, Type, limits,
};

use super::attributes::Resolved;
use super::record::{Fields, Record, lookup};
use super::stream::{Entry, RawBlock, damaged};
use super::types::address_space;
use super::{Tables, Typed, constants, unknown};
use crate::bitcode::codes::{self, LINKAGES, alignment, name};
use crate::results::{calling_convention, not_for_kernels, pointee};

/// What has to wait for the constants and the bodies.
#[derive(Default)]
pub(super) struct Pending<'a> {
    /// All that the module's block holds.
    pub blocks: Vec<RawBlock<'a>>,
    initializers: Vec<(GlobalId, u64)>,
    pub defined: Vec<FuncId>,
}

impl Pending<'_> {
    pub(super) fn set_initializers(&self, module: &mut Module, tables: &Tables) -> Result<()> {
        for &(global, value) in &self.initializers {
            module.globals[global].initializer = Some(constants::lookup_constant(&tables.values, value)?);
        }
        Ok(())
    }
}

struct Reader<'r, 'a> {
    module: &'r mut Module,
    tables: &'r Tables<'r>,
    strings: &'r [u8],
    version: u64,
    values: Vec<Typed>,
    sections: Vec<Symbol>,
    attributes: Resolved,
    pending: Pending<'a>,
    /// How many more bytes may be allocated for names and for the parameters of bodies. A record only refers to
    /// those, so a small file could otherwise ask for a great deal of memory.
    allowance: usize,
}

pub(super) fn declare<'a>(
    module: &mut Module,
    tables: &mut Tables,
    block: RawBlock<'a>,
    strings: &[u8],
) -> Result<Pending<'a>> {
    let mut reader = Reader {
        module,
        tables,
        strings,
        version: 0,
        values: Vec::new(),
        sections: Vec::new(),
        attributes: Resolved::default(),
        pending: Pending::default(),
        allowance: block.bits().saturating_add(strings.len()).saturating_add(limits::SHARED_IN_BITCODE),
    };
    let (mut cursor, mut record) = (block.open(&tables.info), Record::default());
    loop {
        match cursor.next(&mut record)? {
            Entry::Record(code) => reader.record(code, record.fields())?,
            Entry::Block(inner) => reader.pending.blocks.push(inner),
            Entry::End => break,
        }
    }
    let Reader { version, values, pending, .. } = reader;
    // In reverse, so that the table of bodies is resized only once.
    pending.defined.iter().rev().for_each(|&id| module.set_body(id, Body::default()));
    (tables.version, tables.values) = (version, values);
    Ok(pending)
}

/// The names of globals and functions, where there is no string table.
pub(super) fn read_names(module: &mut Module, tables: &Tables, block: RawBlock) -> Result<()> {
    block.for_each_record(&tables.info, &mut Record::default(), |code, record| {
        let mut fields = record.fields();
        if let name::VALUE | name::FUNCTION = code {
            let address = constants::lookup_constant(&tables.values, fields.next()?)?;
            fields.take((code == name::FUNCTION).into())?;
            let name = module.strings.intern(fields.text());
            if let Some(id) = module.as_function(address) {
                module.functions[id].name = name;
            } else if let Some(id) = module.as_global(address) {
                module.globals[id].name = name;
            }
        }
        Ok(())
    })
}

fn linkage(number: u64) -> Result<Linkage> {
    let found = LINKAGES.iter().find(|entry| entry.1.contains(&number));
    found.map(|entry| entry.0).ok_or_else(|| unknown("linkage", number))
}

/// The number at `index` in what is left of a record; zero if the record is from before it was added.
fn later_field(fields: Fields, index: usize) -> u64 {
    fields.0.get(index).copied().unwrap_or(0)
}

impl Reader<'_, '_> {
    fn record(&mut self, code: u64, mut fields: Fields) -> Result<()> {
        use codes::module::*;
        match code {
            VERSION => match fields.next()? {
                version @ 0..=2 => self.version = version,
                version => return Err(unknown("version", version)),
            },
            TRIPLE => self.module.triple = fields.text().to_str_lossy().into_owned(),
            DATA_LAYOUT => self.module.layout = DataLayout::parse(&fields.text().to_str_lossy())?,
            SOURCE_FILENAME => self.module.source_filename = Some(self.module.strings.intern(fields.text())),
            SECTION => self.sections.push(self.module.strings.intern(fields.text())),
            ASSEMBLY if !fields.text().trim_ascii().is_empty() => {
                return Err(not_for_kernels("`module asm`"));
            }
            IFUNC => return Err(not_for_kernels("`ifunc`")),
            GLOBAL => self.variable(fields)?,
            FUNCTION => self.function(fields)?,
            ALIAS | OLD_ALIAS => self.alias(fields, code == ALIAS)?,
            _ => {}
        }
        Ok(())
    }

    fn spend(&mut self, amount: usize) -> Result<()> {
        let over = || {
            Error::limit(
                "what names and parameters take beyond the size of the file",
                limits::SHARED_IN_BITCODE,
            )
        };
        self.allowance = self.allowance.checked_sub(amount).ok_or_else(over)?;
        Ok(())
    }

    fn name(&mut self, fields: &mut Fields) -> Result<Symbol> {
        if self.version < 2 {
            return Ok(Symbol::EMPTY);
        }
        let range = usize::try_from(fields.next()?).ok().zip(usize::try_from(fields.next()?).ok());
        let name = range.and_then(|(start, len)| self.strings.get(start..)?.get(..len));
        let name = name.ok_or_else(|| damaged("a name is not in its string table"))?;
        self.spend(name.len())?;
        Ok(self.module.strings.intern(name))
    }

    fn add_value(&mut self, address: Const, space: AddressSpace) {
        let module = &*self.module;
        let ty =
            if module.typed_pointers { module.constant(address).ty } else { module.types.pointer(space) };
        self.values.push(Typed { value: address.into(), ty });
    }

    fn add_global(&mut self, name: Symbol, ty: Type, space: AddressSpace) -> GlobalId {
        let id = self.module.add_global(name, ty, space);
        self.add_value(self.module.globals[id].address(), space);
        id
    }

    /// The value type and address space, from old records that give the type of the address.
    fn split_pointer(&self, pointer: Type) -> Result<(Type, AddressSpace)> {
        Ok((pointee(self.module, pointer)?, self.module.types.space(pointer).unwrap_or_default()))
    }

    fn variable(&mut self, mut fields: Fields) -> Result<()> {
        let (name, ty, bits) = (self.name(&mut fields)?, self.tables.ty(fields.next()?)?, fields.next()?);
        let (ty, space) =
            if bits & 2 == 0 { self.split_pointer(ty)? } else { (ty, address_space(bits >> 2)?) };
        let id = self.add_global(name, ty, space);
        self.pending.initializers.extend(fields.next()?.checked_sub(1).map(|value| (id, value)));
        let attributes =
            self.tables.attributes.resolve(self.module, later_field(fields, 9), &[], &mut self.attributes)?;
        if later_field(fields, 4) != 0 {
            return Err(crate::results::not_for_kernels("`thread_local`"));
        }
        let global = &mut self.module.globals[id];
        global.kind = if bits & 1 == 1 { GlobalKind::Constant } else { GlobalKind::Variable };
        global.unnamed_addr = later_field(fields, 5) == 1;
        global.externally_initialized = later_field(fields, 6) != 0;
        (global.linkage, global.align) = (linkage(fields.next()?)?, alignment(fields.next()?));
        global.section = fields
            .next()?
            .checked_sub(1)
            .map(|index| lookup(&self.sections, index, "section"))
            .transpose()?;
        global.attributes = attributes;
        Ok(())
    }

    fn alias(&mut self, mut fields: Fields, states_space: bool) -> Result<()> {
        let (name, ty) = (self.name(&mut fields)?, self.tables.ty(fields.next()?)?);
        let (ty, space) =
            if states_space { (ty, address_space(fields.next()?)?) } else { self.split_pointer(ty)? };
        let id = self.add_global(name, ty, space);
        self.pending.initializers.push((id, fields.next()?));
        let global = &mut self.module.globals[id];
        global.unnamed_addr = later_field(fields, 4) == 1;
        (global.kind, global.linkage) = (GlobalKind::Alias, linkage(fields.next()?)?);
        Ok(())
    }

    fn function(&mut self, mut fields: Fields) -> Result<()> {
        let (name, ty) = (self.name(&mut fields)?, self.tables.ty(fields.next()?)?);
        let ty = self.module.types.pointee(ty).unwrap_or(ty);
        let signature =
            self.module.types.as_signature(ty).ok_or_else(|| damaged("a function has no function type"))?;
        let space =
            fields.0.get(15).map_or(Ok(self.module.layout.program_space), |&space| address_space(space))?;
        let (convention, is_declaration, linkage) =
            (fields.next()?, fields.next()? != 0, linkage(fields.next()?)?);
        let attributes = self.tables.attributes.resolve(
            self.module,
            fields.next()?,
            &signature.params,
            &mut self.attributes,
        )?;
        let id = self.module.add_function(name, ty, attributes);
        if space != self.module.layout.program_space {
            self.module.retype_function(id, ty, space);
        }
        self.add_value(self.module.functions[id].address(), space);
        let function = &mut self.module.functions[id];
        (function.convention, function.linkage) = (calling_convention(convention), linkage);
        if !is_declaration {
            self.pending.defined.push(id);
            self.spend(self.module.signature(id).params.len())?;
        }
        Ok(())
    }
}
