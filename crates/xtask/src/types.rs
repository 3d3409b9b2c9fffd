//! Renders the enums and bit masks, and decides their Rust names.

use crate::grammar::{Category, Entry, Grammar, Kind};
use crate::wrap;
use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use std::collections::BTreeSet;

/// Operand kinds that only graphics uses: they are in the tables, but get no Rust type.
const SHADER_KINDS: [&str; 8] = [
    "Ray",
    "Fragment",
    "RawAccessChain",
    "Tensor",
    "CooperativeVector",
    "CooperativeMatrixReduce",
    "ComponentType",
    "GatherModes",
];

pub fn kind_name(kind: &str) -> String {
    kind.replace("FP", "Fp")
}

pub fn extension_name(extension: &str) -> String {
    extension.trim_start_matches("SPV_").to_upper_camel_case()
}

pub fn class_name(entry: &Entry) -> String {
    match entry.class.as_deref() {
        None | Some("@exclude") => "Other".to_owned(),
        Some(class) => class.to_upper_camel_case(),
    }
}

fn variant_name(owner: &str, name: &str) -> String {
    match owner {
        "Opcode" => name["Op".len()..].to_owned(),
        "OpenClStd" | "FpRoundingMode" => name.to_upper_camel_case(),
        _ if name.starts_with(|first: char| first.is_ascii_digit()) => format!("{owner}{name}"),
        _ => name.to_owned(),
    }
}

pub fn render(grammar: &Grammar) -> String {
    let mut out = String::new();
    let kinds = grammar.kinds.iter().map(|kind| kind_name(&kind.name));
    out += &plain_enum("What an operand's words mean.", "OperandKind", "u8", kinds);
    let classes: BTreeSet<_> = grammar.sets[0].1.iter().map(class_name).collect();
    out += &plain_enum("The section of the specification that lists an instruction.", "Class", "u8", classes);
    let extensions = grammar.extensions.iter().map(|name| extension_name(name));
    out += &plain_enum("A SPIR-V extension.", "Extension", "u16", extensions);
    for (index, (set, entries)) in grammar.sets.iter().enumerate() {
        out += &value_enum(set, "u16", &format!("Table::instruction_set({index})"), entries);
    }
    for kind in &grammar.kinds {
        if !SHADER_KINDS.iter().any(|prefix| kind.name.starts_with(prefix)) {
            out += &kind_type(kind);
        }
    }
    out
}

fn plain_enum(doc: &str, name: &str, repr: &str, variants: impl IntoIterator<Item = String>) -> String {
    format!(
        "/// {doc}\n#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]\n#[repr({repr})]\n\
         pub enum {name} {{\n{}}}\n\n",
        wrap(variants)
    )
}

fn kind_type(kind: &Kind) -> String {
    let name = kind_name(&kind.name);
    match kind.category {
        Category::Value => {
            let small = name == "FpRoundingMode";
            let table = format!("OperandKind::{name}.table()");
            value_enum(&name, if small { "u8" } else { "u16" }, &table, &kind.enumerants)
        }
        Category::Mask => {
            let bits = kind.enumerants.iter().filter(|entry| entry.value != 0).map(|entry| {
                format!("{} = {:#x}", entry.name.replace("NaN", "Nan").to_shouty_snake_case(), entry.value)
            });
            format!("mask! {{ {name} {{\n{}}} }}\n\n", wrap(bits))
        }
        Category::Id | Category::Literal | Category::Pair => String::new(),
    }
}

fn value_enum(name: &str, repr: &str, table: &str, entries: &[Entry]) -> String {
    let variants =
        entries.iter().map(|entry| format!("{} = {}", variant_name(name, &entry.name), entry.value));
    let aliases = entries.iter().flat_map(|entry| {
        let variant = variant_name(name, &entry.name);
        entry.aliases.iter().map(move |alias| format!("{} = {variant}", variant_name(name, alias)))
    });
    format!(
        "value_enum! {{ {name}: {repr}, {table}, {{\n{}}} aliases {{\n{}}} }}\n\n",
        wrap(variants),
        wrap(aliases)
    )
}
