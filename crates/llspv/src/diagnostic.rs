//! Finds the place in the input that a stage's error means, and shows it.
//!
//! Stages carry only a position. All that makes it readable is worked out here, after the failure.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use bstr::ByteSlice;
use llspv_llvm::{print_block, print_instruction};
use llspv_opencl::mangle::demangle;

use crate::error::{Details, Line};
use crate::hint::Hint;
use crate::input::Kind;
use crate::{Error, ErrorKind, source_place};

/// How many bytes of a line are shown on each side of the place.
const CONTEXT: usize = 200;

/// How many mangled names one report explains.
const DEMANGLED_NAMES: usize = 4;

/// The error of a stage that worked on `input`.
pub fn explain(error: llspv_ir::Error, input: &[u8]) -> Error {
    let kind = match error.kind() {
        llspv_ir::ErrorKind::Invalid => ErrorKind::Invalid,
        llspv_ir::ErrorKind::Unsupported => ErrorKind::Unsupported,
        llspv_ir::ErrorKind::Limit => ErrorKind::Limit,
        llspv_ir::ErrorKind::Bug => ErrorKind::Bug,
    };
    let mut details = Details {
        kind,
        message: printable(error.message()),
        hint: Hint::new(error.remedies(), error.hint().map(printable)),
        function: error.function().map(|(_, name)| printable(name)),
        input_name: None,
        line: None,
        notes: Vec::new(),
    };
    match (Kind::of(input), error.pos().offset()) {
        (_, None) => {}
        (Kind::LlvmText, Some(offset)) => details.line = Some(line_at(input, offset)),
        (Kind::Bitcode, Some(ordinal)) => {
            let place = bitcode_instruction(input, &error);
            details.notes.push(place.unwrap_or_else(|| format!("at its instruction number {ordinal}")));
        }
        (Kind::Spirv(_), Some(offset)) => details.notes.push(spirv_instruction(input, offset)),
    }
    details.notes.extend(source_notes(&error, input));
    details.notes.extend(error.notes().iter().map(|note| printable(note)));
    details.notes.extend(demangled_names(&details));
    Error(Box::new(details))
}

/// The error of the reader of SPIR-V's words and text.
pub fn explain_words(error: llspv_grammar::Error, input: &[u8]) -> Error {
    let placeless = llspv_ir::Error::invalid(error.message);
    match error.location {
        llspv_grammar::Location::Word(offset) => explain(placeless.at(llspv_ir::Pos::new(offset)), input),
        llspv_grammar::Location::Byte(offset) => {
            let mut error = explain(placeless, input);
            error.0.line = Kind::of(input).is_text().then(|| line_at(input, offset));
            error
        }
    }
}

/// Rust's older names are C++'s too, so Rust is asked first. The alternate form leaves out their hashes.
fn demangled(symbol: &str) -> Option<String> {
    let of_rust = rustc_demangle::try_demangle(symbol).ok().filter(|_| symbol.starts_with('_'));
    let of_cpp = || demangle(symbol.split('.').next()?.as_bytes()).filter(|it| !it.name.is_empty());
    of_rust.map(|name| format!("{name:#}")).or_else(|| of_cpp().map(|name| name.to_string()))
}

/// What each mangled name that the report shows stands for.
fn demangled_names(details: &Details) -> Vec<String> {
    let line = details.line.iter().map(|line| &line.after);
    let texts = [&details.message].into_iter().chain(&details.function).chain(&details.notes).chain(line);
    let mut notes = Vec::new();
    for symbol in texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"_$.".contains(c))) {
        if notes.len() < DEMANGLED_NAMES
            && let Some(name) = demangled(symbol)
        {
            let note = printable(&format!("`{symbol}` is `{name}`"));
            notes.extend((!notes.contains(&note)).then_some(note));
        }
    }
    notes
}

/// Where the input's debug information says that an error is.
fn source_notes(error: &llspv_ir::Error, input: &[u8]) -> Vec<String> {
    let places = match (Kind::of(input), error.pos().offset()) {
        (Kind::Spirv(_), Some(offset)) => {
            let words = llspv_grammar::read_words(input).ok();
            words.and_then(|words| source_place::in_spirv(&words, offset)).into_iter().collect()
        }
        (Kind::Spirv(_), None) => Vec::new(),
        (_, None) if error.function().is_none() => Vec::new(),
        (kind, _) => {
            let module = crate::input::read_llvm(input, None);
            module
                .map(|module| source_place::in_llvm(&module, error, kind == Kind::Bitcode))
                .unwrap_or_default()
        }
    };
    let leads = ["in the source at"].into_iter().chain(std::iter::repeat("inlined at"));
    leads.zip(places).map(|(lead, place)| printable(&format!("{lead} {place}"))).collect()
}

/// The block and the text of the instruction that an error is at, as they were before any pass.
fn bitcode_instruction(input: &[u8], error: &llspv_ir::Error) -> Option<String> {
    let module = llspv_llvm::read_bitcode(input).ok()?;
    let (id, body) =
        module.bodies().find(|&(id, _)| error.function().is_some_and(|blamed| blamed.0 == id))?;
    let insts =
        body.layout.iter().flat_map(|&block| body.blocks[block].iter().map(move |&inst| (block, inst)));
    // A debug record has the position of the instruction after it.
    let (block, inst) = insts.rev().find(|&(_, inst)| body[inst].pos == error.pos())?;
    let (block, inst) = (print_block(&module, id, block), print_instruction(&module, id, inst));
    Some(printable(&format!("in the block `{block}`, at: {inst}")))
}

fn spirv_instruction(input: &[u8], offset: usize) -> String {
    match llspv_grammar::read_words(input)
        .ok()
        .and_then(|words| llspv_grammar::disassemble_at(&words, offset))
    {
        Some(instruction) => format!("at word {offset}: {}", printable(instruction.trim())),
        None => format!("at word {offset}"),
    }
}

fn line_at(text: &[u8], offset: usize) -> Line {
    let (before, after) = text.split_at(offset.min(text.len()));
    let number = 1 + before.find_iter("\n").count();
    let before = before.rsplit_str("\n").next().unwrap_or_default();
    let before = before.strip_prefix("\u{feff}".as_bytes()).unwrap_or(before);
    let after = after.lines().next().unwrap_or_default();
    let shown = |bytes: &[u8]| printable(&bytes.to_str_lossy().replace('\t', " "));
    Line {
        number,
        column: 1 + before.chars().count(),
        before: shown(&before[before.len().saturating_sub(CONTEXT)..]),
        after: shown(&after[..after.len().min(CONTEXT)]),
    }
}

/// `text` with its control characters escaped, so that input cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let is_control =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if is_control(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

pub fn render(details: &Details, hint: Option<&str>, input_name: &str, colour: bool) -> String {
    let name = printable(details.input_name.as_deref().unwrap_or(input_name));
    let mut group = Group::with_title(Level::ERROR.primary_title(&details.message));
    if let Some(Line { number, before, after, .. }) = &details.line {
        let token = after.find([' ', ',', '(', ')']).filter(|&end| end > 0).unwrap_or(after.len());
        let caret = AnnotationKind::Primary.span(before.len()..before.len() + token);
        group = group.element(
            Snippet::source(format!("{before}{after}")).line_start(*number).path(name).annotation(caret),
        );
    } else {
        group = group.element(Origin::path(name));
    }
    let function = details.function.iter().map(|name| format!("in the function `{name}`"));
    let bug = (details.kind == ErrorKind::Bug)
        .then(|| "this is a bug in llspv; please report it, with the input".to_owned());
    let notes =
        function.chain(details.notes.iter().cloned()).chain(bug).map(|note| Level::NOTE.message(note));
    group = group.elements(notes).elements(hint.map(|hint| Level::HELP.message(hint)));
    if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
}
