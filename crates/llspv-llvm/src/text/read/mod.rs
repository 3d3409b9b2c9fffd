//! Reads the text of LLVM 3.6 and later, in one pass.
//!
//! Whatever is used before its definition (a struct, an address, a metadata node, a local value, a block)
//! gets its id at once, and its contents when the definition comes.

mod attributes;
mod body;
mod constants;
mod debug;
mod globals;
mod instructions;
mod metadata;
mod numbers;
mod tokens;
mod types;

use bstr::ByteSlice;
use llspv_ir::{
    Const, DataLayout, Error, ErrorKind, Inst, Metadata, Module, NearHash, Op, Pos, Result, Type, limits,
};
use rustc_hash::FxHashMap;

use self::tokens::Name;
use super::lexer::{Kind, Lexer, Token};
use crate::intrinsics::Recogniser;
use crate::memo::Memo;
use crate::results::not_for_kernels;

/// Reads a module from LLVM's text. Positions in it and in errors are byte offsets.
pub fn read_text(source: &[u8]) -> Result<Module> {
    if source.len() > limits::INPUT_BYTES {
        return Err(Error::limit("the size of the input in bytes", limits::INPUT_BYTES));
    }
    let mut parser = Parser::new(source, false);
    if parser.token.kind == Kind::End && parser.token.start == source.len() && !source.contains(&b';') {
        return Err(Error::invalid("the input is empty"));
    }
    let mut result = parser.read_module();
    // From LLVM 15, `T*` is just another way to write `ptr`, and pointees need not match.
    let may_be_mismatch = result.as_ref().is_err_and(|error| error.kind() != ErrorKind::Limit);
    if parser.module.typed_pointers && (parser.saw_opaque_pointer || may_be_mismatch) {
        parser = Parser::new(source, true);
        result = parser.read_module();
    }
    match result {
        Ok(()) => Ok(parser.module),
        Err(error) if parser.entities == 0 => Err(name_mistake(source).unwrap_or(error)),
        Err(error) => Err(error),
    }
}

/// Recognises input that is not LLVM text at all.
fn name_mistake(source: &[u8]) -> Option<Error> {
    if matches!(
        source,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..]
    ) {
        return Some(Error::invalid("the input is UTF-16 text").with_hint("save it as UTF-8"));
    }
    let marks = ["__kernel", "kernel void", "__global", "#pragma OPENCL", "get_global_id", "#include"];
    let is_llvm = ["\ndefine ", "target triple"].iter().any(|mark| source.contains_str(mark));
    (!is_llvm && marks.iter().any(|mark| source.contains_str(mark))).then(|| {
        Error::invalid("the input is OpenCL C source, not LLVM IR")
            .with_hint("compile it first: `clang --target=spir64 -c -emit-llvm kernel.cl -o kernel.bc`")
    })
}

/// A name is mostly used soon after it is defined, and this map keeps recent entries together.
type ByName<'a, T> = indexmap::IndexMap<Name<'a>, T, NearHash>;

/// Something that may be used before it is defined.
#[derive(Clone, Copy)]
struct Slot<T> {
    value: T,
    /// Where it was first used, until it is defined.
    awaited: Option<Pos>,
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Token<'a>,
    module: Module,
    /// How deep the current type, constant or metadata is nested.
    depth: usize,
    /// How many top-level entities have been read.
    entities: usize,
    erase_pointees: bool,
    saw_opaque_pointer: bool,
    memo: Memo,
    vector_types: FxHashMap<&'a [u8], Type>,
    vector_constants: FxHashMap<&'a [u8], Const>,
    named_types: ByName<'a, Slot<Type>>,
    addresses: ByName<'a, Slot<globals::Address>>,
    nodes: metadata::NumberedNodes,
    attributes: attributes::AttributeTables,
    locals: body::Locals<'a>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a [u8], erase_pointees: bool) -> Self {
        let mut module = Module::default();
        module.input_bytes = source.len();
        let byte_order_mark = if source.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
        let mut lexer = Lexer { source, next: byte_order_mark };
        Self {
            token: lexer.token(),
            lexer,
            module,
            depth: 0,
            entities: 0,
            erase_pointees,
            saw_opaque_pointer: false,
            memo: Memo::default(),
            vector_types: FxHashMap::default(),
            vector_constants: FxHashMap::default(),
            named_types: ByName::default(),
            addresses: ByName::default(),
            nodes: metadata::NumberedNodes::new(source.len()),
            attributes: Default::default(),
            locals: Default::default(),
        }
    }

    fn read_module(&mut self) -> Result<()> {
        while self.token.kind != Kind::End {
            let pos = self.pos();
            self.entity().map_err(|error| error.at(pos))?;
            self.entities += 1;
        }
        self.declare_called_intrinsics();
        self.check_all_defined()?;
        self.resolve_attribute_groups()?;
        self.finish_bodies()
    }

    fn entity(&mut self) -> Result<()> {
        match (self.token.kind, self.token.text) {
            (Kind::Local, _) => self.type_definition(),
            (Kind::Global, _) => self.global(),
            (Kind::Metadata, _) => self.metadata_definition(),
            (Kind::Word, b"define" | b"declare") => self.function(),
            (Kind::Word, b"attributes") => self.attribute_group(),
            (Kind::Word, b"target") => self.target(),
            (Kind::Word, b"uselistorder" | b"uselistorder_bb") => self.skip_use_list_order(),
            (Kind::Word, b"source_filename") => {
                self.advance();
                self.expect(b'=')?;
                self.module.source_filename = Some(self.symbol()?);
                Ok(())
            }
            (Kind::Word, b"module") => {
                self.advance();
                self.expect_word("asm")?;
                let is_blank = self.string()?.trim_ascii().is_empty();
                if is_blank { Ok(()) } else { Err(not_for_kernels("`module asm`")) }
            }
            (Kind::Comdat, _) => {
                self.advance();
                self.expect(b'=')?;
                self.expect_word("comdat")?;
                self.take(Kind::Word, "a comdat's selection kind").map(drop)
            }
            (Kind::Punctuation(b'^'), _) => self.skip_summary_entry(),
            _ => Err(self.expected("a definition or declaration")),
        }
    }

    fn target(&mut self) -> Result<()> {
        self.advance();
        let is_triple = self.eat_word("triple");
        if !is_triple {
            self.expect_word("datalayout")?;
        }
        self.expect(b'=')?;
        let text = self.string()?.to_str_lossy().into_owned();
        if is_triple {
            self.module.triple = text;
        } else {
            self.module.layout = DataLayout::parse(&text)?;
        }
        Ok(())
    }

    fn skip_use_list_order(&mut self) -> Result<()> {
        loop {
            let after_comma = self.advance().kind == Kind::Punctuation(b',');
            if after_comma && self.at(b'{') || self.token.kind == Kind::End {
                return self.skip_brackets(b'{', b'}');
            }
        }
    }

    /// `^0 = gv: (…)`, which is for the linker.
    fn skip_summary_entry(&mut self) -> Result<()> {
        self.advance();
        self.unsigned()?;
        self.expect(b'=')?;
        self.take(Kind::Label, "a summary entry")?;
        if self.at(b'(') { self.skip_brackets(b'(', b')') } else { self.unsigned().map(drop) }
    }

    fn check_all_defined(&self) -> Result<()> {
        let types = self.named_types.values().map(|slot| (slot.awaited, "type"));
        let addresses = self.addresses.values().map(|slot| (slot.awaited, "global"));
        let nodes = self.nodes.values().map(|slot| (slot.awaited, "metadata node"));
        let awaited = types.chain(addresses).chain(nodes).filter_map(|(pos, what)| Some((pos?, what)));
        awaited
            .min_by_key(|(pos, _)| pos.offset())
            .map_or(Ok(()), |(pos, what)| Err(self.undefined(what, pos)))
    }

    /// Fills in what depends on the rest of the file, and turns calls of intrinsics into operations.
    fn finish_bodies(&mut self) -> Result<()> {
        let recogniser = Recogniser::new(&self.module);
        let mut still_called = Vec::new();
        self.module.for_each_body(|module, _, body| {
            for inst in (0..body.inst_count()).map(Inst::new) {
                let inst = &mut body[inst];
                match &mut inst.op {
                    Op::Call { attributes, .. } => *attributes = self.attributes.resolved(*attributes),
                    Op::Alloca { ty, .. }
                        if module.typed_pointers && module.types.pointee(inst.ty) != Some(*ty) =>
                    {
                        inst.ty =
                            module.types.pointer_to(*ty, module.types.space(inst.ty).unwrap_or_default());
                    }
                    _ => {}
                }
                // Before LLVM 3.7 a location could be a plain tuple, in a scheme that no release reads today.
                inst.location.take_if(|node| !matches!(module.metadata[*node], Metadata::Location(_)));
            }
            recogniser.convert(module, body, &mut still_called);
            Ok(())
        })?;
        recogniser.remove_declarations(&mut self.module, &still_called);
        Ok(())
    }

    /// Checks a value's type against the one written before it.
    #[inline(always)]
    fn check_type(&self, actual: Type, written: Type, pos: Pos) -> Result<()> {
        if actual == written { Ok(()) } else { self.check_agreement(actual, written, pos) }
    }

    #[inline(never)]
    fn check_agreement(&self, actual: Type, written: Type, pos: Pos) -> Result<()> {
        if self.module.types.agree(actual, written) {
            Ok(())
        } else {
            Err(self.mismatch(actual, written, pos))
        }
    }
}
