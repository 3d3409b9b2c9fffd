//! The module as a whole: its structs, globals, function headers and attributes.

use std::fmt::{self, Display, Formatter};

use bstr::ByteSlice;
use llspv_ir::{
    AddressSpace, Attrs, CallingConvention, FuncId, Global, GlobalKind, Linkage, Slot, Symbol,
    ValueAttributes,
};
use rustc_hash::FxHashMap;

use super::instructions::BodyPrinter;
use super::{Printer, commas, quoted, when};
use crate::attributes::{self, Argument, Kind};
use crate::prepare::{Inventory, Prepared};

pub(super) fn convention(convention: CallingConvention) -> &'static str {
    match convention {
        CallingConvention::C => "",
        CallingConvention::Function => "spir_func ",
        CallingConvention::Kernel => "spir_kernel ",
    }
}

/// ` addrspace(…)`, unless `space` goes without saying.
pub(super) fn space_unless(space: AddressSpace, assumed: AddressSpace) -> impl Display {
    fmt::from_fn(move |f| if space == assumed { Ok(()) } else { write!(f, " addrspace({})", space.0) })
}

fn linkage(linkage: Linkage, is_implied: bool) -> impl Display {
    fmt::from_fn(move |f| {
        if is_implied && linkage == Linkage::External { Ok(()) } else { write!(f, "{} ", linkage.keyword()) }
    })
}

impl Printer<'_> {
    pub(super) fn number_unnamed_globals(&mut self) {
        let globals = self.module.live_globals().map(|(_, global)| (global.name, global.address()));
        let functions = self.module.live_functions().map(|(_, function)| (function.name, function.address()));
        for (_, address) in globals.chain(functions).filter(|&(name, _)| name == Symbol::EMPTY) {
            self.addresses.add(address);
        }
    }

    pub(super) fn number_the_rest(&mut self, inventory: &Inventory) {
        let module = self.module;
        for &ty in &inventory.types.items {
            if module.types.as_struct(ty).is_some_and(|made| made.name == Some(Symbol::EMPTY)) {
                self.structs.add(ty);
            }
        }
        self.number_nodes(inventory);
        let mut numbers = FxHashMap::default();
        for &attrs in &inventory.attributes.items {
            let text = self.group_text(attrs);
            if !text.is_empty() {
                let number = *numbers.entry(text).or_insert_with_key(|text: &String| {
                    self.groups.push(text.clone());
                    self.groups.len() - 1
                });
                self.group_of.insert(attrs, number);
            }
        }
    }

    fn group_text(&self, attrs: Attrs) -> String {
        let attributes = self.module.attributes(attrs);
        let keywords = attributes::of_function(self.module, attributes, self.release).into_iter().map(
            |kind| match kind {
                Kind::READ_NONE if self.release.0 >= 16 => " memory(none)".to_owned(),
                Kind::READ_ONLY if self.release.0 >= 16 => " memory(read)".to_owned(),
                _ => format!(" {}", kind.keyword().unwrap_or_default().as_bstr()),
            },
        );
        keywords
            .chain(attributes.strings.iter().map(|&pair| format!(" {}", self.string_attribute(pair))))
            .collect()
    }

    fn string_attribute(&self, (key, value): (Symbol, Symbol)) -> String {
        let strings = &self.module.strings;
        match value {
            Symbol::EMPTY => quoted(&strings[key]).to_string(),
            _ => format!("{}={}", quoted(&strings[key]), quoted(&strings[value])),
        }
    }

    /// ` #3`, if the list has any attribute of a function.
    pub(super) fn group(&self, attrs: Attrs) -> impl Display {
        let number = self.group_of.get(&attrs);
        fmt::from_fn(move |f| number.map_or(Ok(()), |number| write!(f, " #{number}")))
    }

    /// Each attribute, with a space after it.
    pub(super) fn value_attributes(&self, attributes: ValueAttributes) -> impl Display {
        self.spaced_attributes(attributes, ["", " "])
    }

    fn spaced_attributes(
        &self,
        attributes: ValueAttributes,
        [before, after]: [&'static str; 2],
    ) -> impl Display {
        fmt::from_fn(move |f| {
            attributes::of_value(attributes).try_for_each(|(kind, argument)| {
                let keyword = kind.keyword().unwrap_or_default().as_bstr();
                f.write_str(before)?;
                match argument {
                    Argument::None if kind == Kind::NO_CAPTURE && self.release.0 >= 21 => {
                        f.write_str("captures(none)")
                    }
                    Argument::None => write!(f, "{keyword}"),
                    Argument::Int(bytes) if kind == Kind::ALIGN => write!(f, "align {bytes}"),
                    Argument::Int(number) => write!(f, "{keyword}({number})"),
                    Argument::Type(ty) => write!(f, "{keyword}({})", self.ty(ty)),
                }?;
                f.write_str(after)
            })
        })
    }

    pub(super) fn module(&self, f: &mut Formatter, prepared: &Prepared) -> fmt::Result {
        let module = self.module;
        if let Some(name) = module.source_filename {
            writeln!(f, "source_filename = {}", quoted(&module.strings[name]))?;
        }
        for (what, text) in [("datalayout", module.layout.text()), ("triple", &module.triple)] {
            if !text.is_empty() {
                writeln!(f, "target {what} = {}", quoted(text.as_bytes()))?;
            }
        }
        let structs =
            prepared.inventory.types.items.iter().filter_map(|&ty| Some((ty, module.types.as_struct(ty)?)));
        for (index, (ty, made)) in structs.filter(|(_, made)| made.name.is_some()).enumerate() {
            writeln!(f, "{}{} = type {}", when(index == 0, "\n"), self.ty(ty), self.members(made))?;
        }
        for (index, (_, global)) in module.live_globals().enumerate() {
            f.write_str(when(index == 0, "\n"))?;
            self.global(f, global)?;
        }
        module.live_functions().try_for_each(|(id, _)| self.function(f, id))?;
        for (number, text) in self.groups.iter().enumerate() {
            writeln!(f, "{}attributes #{number} = {{{text} }}", when(number == 0, "\n"))?;
        }
        self.metadata(f)
    }

    fn global(&self, f: &mut Formatter, global: &Global) -> fmt::Result {
        let (name, ty) = (self.constant(global.address()), self.ty(global.ty()));
        let linkage = linkage(global.linkage, global.initializer.is_some());
        write!(f, "{name} = {linkage}{}", when(global.unnamed_addr, "unnamed_addr "))?;
        if let (GlobalKind::Alias, Some(target)) = (global.kind, global.initializer) {
            // An expression there has no type before it.
            let target = crate::prepare::without_no_op_casts(self.module, target);
            return match self.module.constant_parts(target) {
                [] => writeln!(f, "alias {ty}, {}", self.typed_constant(target)),
                _ => writeln!(f, "alias {ty}, {}", self.constant(target)),
            };
        }
        if global.space() != AddressSpace::PRIVATE {
            write!(f, "addrspace({}) ", global.space().0)?;
        }
        write!(f, "{}", when(global.externally_initialized, "externally_initialized "))?;
        write!(f, "{} {ty}", if global.kind == GlobalKind::Constant { "constant" } else { "global" })?;
        if let Some(value) = global.initializer {
            write!(f, " {}", self.constant(value))?;
        }
        if let Some(section) = global.section {
            write!(f, ", section {}", quoted(&self.module.strings[section]))?;
        }
        if let Some(align) = global.align {
            write!(f, ", align {}", align.bytes())?;
        }
        writeln!(f, "{}{}", self.attachments(&global.attachments, ", "), self.group(global.attributes))
    }

    fn function(&self, f: &mut Formatter, id: FuncId) -> fmt::Result {
        let module = self.module;
        let (function, signature) = (&module.functions[id], module.signature(id));
        let attributes = module.attributes(function.attributes);
        let attachments = self.attachments(&function.attachments, " ");
        let body = module.body(id).map(|body| BodyPrinter::new(self, body));
        match body {
            Some(_) => f.write_str("\ndefine ")?,
            None => write!(f, "\ndeclare{attachments} ")?,
        }
        write!(f, "{}{}", linkage(function.linkage, true), convention(function.convention))?;
        let (result, name) = (self.ty(signature.result), self.constant(function.address()));
        let params = commas(signature.params.iter().enumerate().map(|(index, &ty)| {
            let body = body.as_ref();
            fmt::from_fn(move |f| {
                write!(f, "{}{}", self.ty(ty), self.spaced_attributes(attributes.param(index), [" ", ""]))?;
                let mut strings = attributes.strings_of(Slot::Param(index as u32));
                strings.try_for_each(|pair| write!(f, " {}", self.string_attribute(pair)))?;
                body.map_or(Ok(()), |body| write!(f, " {}", body.value(llspv_ir::Inst::new(index).into())))
            })
        }));
        let dots = when(signature.variadic, if signature.params.is_empty() { "..." } else { ", ..." });
        let space = space_unless(module.function_space(id), module.layout.program_space);
        attributes
            .strings_of(Slot::Result)
            .try_for_each(|pair| write!(f, "{} ", self.string_attribute(pair)))?;
        write!(f, "{}{result} {name}({params}{dots}){space}", self.value_attributes(attributes.result))?;
        match &body {
            Some(body) => {
                writeln!(f, "{}{attachments} {{\n{}}}", self.group(function.attributes), body.blocks())
            }
            None => writeln!(f, "{}", self.group(function.attributes)),
        }
    }
}
