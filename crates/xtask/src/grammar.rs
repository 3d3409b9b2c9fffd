//! The JSON grammar, read into one shape: instruction sets and operand kinds are both lists of entries.

use serde::Deserialize;
use std::{collections::BTreeSet, error::Error, fs, path::Path};

/// Extensions that llspv translates.
pub const IMPLEMENTED_EXTENSIONS: &str = include_str!("implemented_extensions.txt");
/// Further extensions that clients name on the command line, whether or not the grammar has them.
pub const NAMED_EXTENSIONS: &str = include_str!("named_extensions.txt");

/// The Rust name and the file of each instruction set; the core set comes first.
const SETS: [(&str, &str); 4] = [
    ("Opcode", "spirv.core.grammar.json"),
    ("OpenClStd", "extinst.opencl.std.100.grammar.json"),
    ("OpenClDebugInfo", "extinst.opencl.debuginfo.100.grammar.json"),
    ("ShaderDebugInfo", "extinst.nonsemantic.shader.debuginfo.grammar.json"),
];

/// What Intel's compilers write, though the grammar lacks it or has it otherwise. Two decorations have `Draft` before the
/// name that their extension gives them, since a later one took it.
const ADDITIONS: &str = include_str!("additions.json");

pub struct Grammar {
    pub sets: Vec<(&'static str, Vec<Entry>)>,
    pub kinds: Vec<Kind>,
    pub extensions: BTreeSet<String>,
}

#[derive(Deserialize)]
struct File {
    instructions: Vec<Entry>,
    #[serde(default)]
    operand_kinds: Vec<Kind>,
}

#[derive(Deserialize)]
pub struct Kind {
    #[serde(rename = "kind")]
    pub name: String,
    pub category: Category,
    #[serde(default)]
    pub enumerants: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
pub enum Category {
    Id,
    Literal,
    #[serde(rename = "ValueEnum")]
    Value,
    #[serde(rename = "BitEnum")]
    Mask,
    #[serde(rename = "Composite")]
    Pair,
}

/// An instruction or an enumerant.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entry {
    #[serde(alias = "opname", alias = "enumerant")]
    pub name: String,
    #[serde(alias = "opcode", deserialize_with = "number")]
    pub value: u32,
    pub aliases: Vec<String>,
    pub class: Option<String>,
    #[serde(alias = "parameters")]
    pub operands: Vec<Operand>,
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
    pub version: Option<String>,
}

#[derive(Deserialize)]
pub struct Operand {
    pub kind: String,
    pub quantifier: Option<char>,
}

/// The grammar writes a value as a number, or as a string in decimal or hexadecimal.
fn number<'de, D: serde::Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    let text = serde_json::Value::deserialize(input)?.to_string().replace('"', "");
    text.strip_prefix("0x")
        .map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16))
        .map_err(serde::de::Error::custom)
}

pub fn load(folder: &Path) -> Result<Grammar, Box<dyn Error>> {
    let mut sets = Vec::new();
    let mut kinds: Vec<Kind> = Vec::new();
    for (set, file) in SETS {
        let path = folder.join(file);
        let text = fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        let mut file: File = serde_json::from_str(&text)?;
        file.instructions.sort_by_key(|entry| entry.value);
        sets.push((set, file.instructions));
        for kind in file.operand_kinds {
            // The two debug sets define the same kinds with the same numbers; the later one adds values.
            match kinds.iter_mut().find(|known| known.name == kind.name) {
                Some(known) => known.enumerants.extend(kind.enumerants),
                None => kinds.push(kind),
            }
        }
    }
    let mut additions: File = serde_json::from_str(ADDITIONS)?;
    sets[0].1.append(&mut additions.instructions);
    sets[0].1.sort_by_key(|entry| entry.value);
    for kind in &mut kinds {
        if let Some(added) = additions.operand_kinds.iter_mut().find(|added| added.name == kind.name) {
            // Of two with one value, the first is kept.
            kind.enumerants.splice(..0, added.enumerants.drain(..));
        }
        kind.enumerants.sort_by_key(|entry| entry.value);
        kind.enumerants.dedup_by_key(|entry| entry.value);
        // The grammar has dropped this extension's first name, which clients still pass.
        for entry in kind.enumerants.iter_mut().filter(|entry| entry.name == "ArithmeticFenceEXT") {
            entry.extensions.push("SPV_INTEL_arithmetic_fence".to_owned());
        }
    }
    let entries = sets.iter().flat_map(|set| &set.1).chain(kinds.iter().flat_map(|kind| &kind.enumerants));
    let listed = IMPLEMENTED_EXTENSIONS.lines().chain(NAMED_EXTENSIONS.lines()).map(str::to_owned);
    let extensions = entries.flat_map(|entry| entry.extensions.clone()).chain(listed).collect();
    Ok(Grammar { sets, kinds, extensions })
}
