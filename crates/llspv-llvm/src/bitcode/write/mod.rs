//! Writes bitcode.
//!
//! Every constant and metadata node is the module's, never a function's, so each is written and read once.

mod body;
mod constants;
mod instructions;
mod metadata;
mod stream;
mod tables;

use llspv_ir::{Body, Const, FuncId, Function, Global, GlobalKind, Linkage, Module, Result, Symbol, Type};

use self::body::BodyWriter;
use self::stream::Stream;
use super::codes::{
    LINKAGES, SYNC_SCOPES, alignment_number, block, convention_number, identification, module, sole,
};
use crate::Release;
use crate::prepare::{Numbering, Prepared};

/// About how much an instruction or a constant takes.
const INSTRUCTION_BYTES: usize = 8;

/// Writes a verified module, which up to LLVM 15 must be strictly typed.
pub fn write_bitcode(mut module: Module, release: Release) -> Result<Vec<u8>> {
    metadata::make_bounds_nodes(&mut module);
    let mut prepared = Prepared::new(module, release)?;
    let mut bodies = prepared.module.take_bodies();
    let bodies = bodies.all_mut();
    let out = Stream::with_magic(likely_bytes(&prepared, &bodies));
    let mut writer = Writer { prepared: &prepared, module: &prepared.module, out };
    writer.out.begin_block(block::IDENTIFICATION);
    writer.out.text_record(identification::PRODUCER, &[], b"llspv");
    writer.out.record(identification::EPOCH, &[0]);
    writer.out.end_block();
    let names = writer.module_block(bodies)?;
    writer.out.begin_block(block::STRINGS);
    writer.out.blob_record(sole::RECORD, &[], &names);
    writer.out.end_block();
    Ok(writer.out.into_bytes())
}

/// An estimate of the output's size. Reserving it at once saves the memory that a growing buffer leaves behind.
fn likely_bytes(Prepared { module, inventory, .. }: &Prepared, bodies: &[(FuncId, &mut Body)]) -> usize {
    let instructions: usize = bodies.iter().map(|(_, body)| body.inst_count()).sum();
    INSTRUCTION_BYTES * (instructions + inventory.constants.items.len()) + 96 * module.functions.len()
}

struct Writer<'p> {
    prepared: &'p Prepared,
    module: &'p Module,
    out: Stream,
}

fn linkage_number(linkage: Linkage) -> u64 {
    LINKAGES.iter().find(|entry| entry.0 == linkage).map_or(0, |entry| entry.1[0])
}

impl Writer<'_> {
    #[inline]
    fn ty(&self, ty: Type) -> u64 {
        self.prepared.inventory.types.of(ty)
    }

    #[inline]
    fn constant(&self, constant: Const) -> u64 {
        self.prepared.inventory.constants.of(constant)
    }

    /// Returns the string table.
    fn module_block(&mut self, bodies: Vec<(FuncId, &mut Body)>) -> Result<Vec<u8>> {
        let Self { module, prepared, .. } = *self;
        // Each body is dropped as soon as it is written.
        let write = |writer: &mut BodyWriter, (id, body): (FuncId, &mut Body)| {
            Ok(writer.write(&module.functions[id], &std::mem::take(body)))
        };
        let new_writer = || BodyWriter::new(prepared);
        llspv_ir::parallel::stream(bodies, new_writer, write, |blocks| {
            self.out.begin_block(block::MODULE);
            let names = self.all_but_bodies();
            for block in blocks {
                self.out.add_blocks(&block?);
            }
            self.out.end_block();
            Ok(names)
        })
    }

    /// Returns the string table.
    fn all_but_bodies(&mut self) -> Vec<u8> {
        let module = self.module;
        self.out.record(module::VERSION, &[2]);
        self.types();
        self.attribute_lists();
        self.out.text_record(module::TRIPLE, &[], module.triple.as_bytes());
        self.out.text_record(module::DATA_LAYOUT, &[], module.layout.text().as_bytes());
        if let Some(name) = module.source_filename {
            self.out.text_record(module::SOURCE_FILENAME, &[], &module.strings[name]);
        }
        let (names, address_count) = self.globals();
        self.constants(&self.prepared.inventory.constants.items[address_count..]);
        self.metadata();
        self.out.begin_block(block::SYNC_SCOPES);
        for scope in SYNC_SCOPES {
            self.out.text_record(sole::RECORD, &[], scope.keyword().as_bytes());
        }
        self.out.end_block();
        names
    }

    /// Returns the string table, and how many addresses there are.
    fn globals(&mut self) -> (Vec<u8>, usize) {
        let module = self.module;
        let mut sections = Numbering::default();
        for section in module.live_globals().filter_map(|(_, global)| global.section) {
            if sections.add(section) {
                self.out.text_record(module::SECTION, &[], &module.strings[section]);
            }
        }
        let mut names = Vec::new();
        let mut place = |name: Symbol| {
            let start = names.len();
            names.extend_from_slice(&module.strings[name]);
            [start as u64, (names.len() - start) as u64]
        };
        let mut count = 0;
        for &address in &self.prepared.inventory.constants.items {
            match (module.as_function(address), module.as_global(address)) {
                (Some(id), _) => self.function(&module.functions[id], place(module.functions[id].name)),
                (_, Some(id)) => self.global(&module.globals[id], place(module.globals[id].name), &sections),
                _ => break,
            }
            count += 1;
        }
        (names, count)
    }

    fn function(&mut self, function: &Function, name: [u64; 2]) {
        let space = self.module.types.space(self.module.constant(function.address()).ty).unwrap_or_default();
        let header = [
            self.ty(function.ty()),
            convention_number(function.convention),
            function.is_declaration().into(),
            linkage_number(function.linkage),
            self.attributes(function.attributes),
        ];
        // Between come the alignment, the section, the visibility and others that the IR does not have.
        self.out.record(module::FUNCTION, &[&name[..], &header, &[0; 11], &[space.0.into()]].concat());
    }

    fn global(&mut self, global: &Global, [start, len]: [u64; 2], sections: &Numbering<Symbol>) {
        let (ty, space, linkage) =
            (self.ty(global.ty()), u64::from(global.space().0), linkage_number(global.linkage));
        let value = global.initializer.map(|value| self.constant(value));
        let unnamed_addr = global.unnamed_addr.into();
        if let (GlobalKind::Alias, Some(target)) = (global.kind, value) {
            return self
                .out
                .record(module::ALIAS, &[start, len, ty, space, target, linkage, 0, 0, 0, unnamed_addr]);
        }
        let bits = u64::from(global.kind == GlobalKind::Constant) | 2 | space << 2;
        let (value, align) = (value.map_or(0, |value| value + 1), alignment_number(global.align));
        let section = global.section.map_or(0, |section| sections.of(section) + 1);
        let attributes = self.attributes(global.attributes);
        let numbers = [
            start,
            len,
            ty,
            bits,
            value,
            linkage,
            align,
            section,
            0,
            0,
            unnamed_addr,
            global.externally_initialized.into(),
            0,
            0,
            attributes,
        ];
        self.out.record(module::GLOBAL, &numbers);
    }
}
