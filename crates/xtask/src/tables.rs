//! Renders the grammar as flat arrays that refer to each other by offset, so that loading relocates nothing.

use crate::grammar::{Entry, Grammar, IMPLEMENTED_EXTENSIONS, NAMED_EXTENSIONS};
use crate::types::{class_name, extension_name, kind_name};
use crate::wrap;

#[derive(Default)]
struct Tables {
    text: String,
    operands: Vec<String>,
    capabilities: Vec<String>,
    extensions: Vec<String>,
    entries: Vec<String>,
    names: Vec<String>,
}

/// The span of `items` in `pool`, where they are appended unless they are there already.
fn share(pool: &mut Vec<String>, items: Vec<String>) -> String {
    let len = items.len();
    let start = (0..=pool.len()).find(|&at| pool[at..].starts_with(&items)).unwrap_or_else(|| {
        pool.extend(items);
        pool.len() - len
    });
    format!("S({start}, {len})")
}

/// 1 for a result id alone, and 2 for a result type and id.
fn result_words(entry: &Entry) -> usize {
    entry.operands.iter().take_while(|operand| operand.kind.starts_with("IdResult")).count()
}

impl Tables {
    fn string(&mut self, name: &str) -> String {
        let start = self.text.find(name).unwrap_or_else(|| {
            self.text += name;
            self.text.len() - name.len()
        });
        format!("S({start}, {})", name.len())
    }

    fn entry(&mut self, entry: &Entry) -> String {
        let operands = entry.operands[result_words(entry)..].iter().map(|operand| {
            let quantifier = match operand.quantifier {
                None => "one",
                Some('?') => "optional",
                Some(_) => "any",
            };
            format!("{quantifier}(K::{})", kind_name(&operand.kind))
        });
        let version = match entry.version.as_deref().unwrap_or("1.0") {
            "None" => "None".to_owned(),
            version => format!("Some(V{})", version.replace('.', "_")),
        };
        let capabilities = entry.capabilities.iter().map(|name| format!("C::{name}"));
        let extensions = entry.extensions.iter().map(|name| format!("X::{}", extension_name(name)));
        format!(
            "entry({}, {}, {}, {}, {}, {version}, Class::{})",
            entry.value,
            self.string(&entry.name),
            share(&mut self.operands, operands.collect()),
            share(&mut self.capabilities, capabilities.collect()),
            share(&mut self.extensions, extensions.collect()),
            class_name(entry),
        )
    }

    /// Adds entries in order of value, and an index in order of name that leaves out `prefix`.
    fn table(&mut self, entries: &[Entry], prefix: &str) -> String {
        let (first_entry, first_name) = (self.entries.len(), self.names.len());
        let mut names = Vec::new();
        for entry in entries {
            let row = self.entries.len();
            names.extend(entry.aliases.iter().chain([&entry.name]).map(|name| (&name[prefix.len()..], row)));
            let rendered = self.entry(entry);
            self.entries.push(rendered);
        }
        names.sort();
        for (name, row) in &names {
            let name = self.string(name);
            self.names.push(format!("({name}, {row})"));
        }
        format!("table(S({first_entry}, {}), S({first_name}, {}))", entries.len(), names.len())
    }
}

fn array(name: &str, element: &str, items: Vec<String>) -> String {
    format!("pub(crate) static {name}: [{element}; {}] = [\n{}];\n\n", items.len(), wrap(items))
}

pub fn render(grammar: &Grammar) -> String {
    let mut tables = Tables::default();
    let sets = grammar.sets.iter();
    let sets = sets.map(|(set, entries)| tables.table(entries, if *set == "Opcode" { "Op" } else { "" }));
    let mut out = array("INSTRUCTION_SETS", "Table", sets.collect());

    let kinds = grammar.kinds.iter().map(|kind| {
        let table = tables.table(&kind.enumerants, "");
        format!("({}, Category::{:?}, {table})", tables.string(&kind.name), kind.category)
    });
    out += &array("KINDS", "(S, Category, Table)", kinds.collect());

    let extensions = grammar.extensions.iter().map(|name| {
        let listed = |list: &str| list.lines().any(|line| line == name);
        let support = match (listed(IMPLEMENTED_EXTENSIONS), listed(NAMED_EXTENSIONS)) {
            (true, _) => "Implemented",
            (false, true) => "Named",
            (false, false) => "Foreign",
        };
        format!("({}, X::{}, Support::{support})", tables.string(name), extension_name(name))
    });
    out += &array("EXTENSIONS", "(S, X, Support)", extensions.collect());

    let opcodes = &grammar.sets[0].1;
    let last_opcode = opcodes.last().map_or(0, |entry| entry.value);
    let rows = (0..=last_opcode).map(|opcode| opcodes.binary_search_by_key(&opcode, |entry| entry.value));
    out += &array("OPCODE_ROWS", "u16", rows.map(|row| row.unwrap_or(0).to_string()).collect());
    let by_row =
        opcodes.iter().map(|entry| format!("(O::{}, {})", &entry.name["Op".len()..], result_words(entry)));
    out += &array("OPCODES", "(O, u8)", by_row.collect());

    out += &array("ENTRIES", "Entry", tables.entries);
    out += &array("NAMES", "(S, u16)", tables.names);
    out += &array("OPERANDS", "Operand", tables.operands);
    out += &array("CAPABILITY_LISTS", "C", tables.capabilities);
    out += &array("EXTENSION_LISTS", "X", tables.extensions);
    let lines: Vec<_> = tables.text.as_bytes().chunks(104).map(String::from_utf8_lossy).collect();
    out + &format!("pub(crate) const TEXT: &str = \"\\\n    {}\";\n", lines.join("\\\n    "))
}
