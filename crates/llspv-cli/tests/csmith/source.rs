//! Turns what Csmith writes into a kernel, in the common part of C and OpenCL C.
//!
//! Csmith puts each declaration of a global variable or a function on one line, which starts with `static`.

use std::fmt::Write;

use anyhow::{Context, Result};

use crate::plan::{Plan, Storage};

/// The variable to which `TRACED` adds.
const TRACE: (&str, &str) = ("uint64_t g_trace", "0");

pub fn kernel(program: &str, plan: &Plan) -> Result<String> {
    // OpenCL C's `long long` has 128 bits. No name that Csmith makes has these letters.
    let mut program = program.replace("LL", "L").replace("#include \"csmith.h\"", "#include \"runtime.h\"");
    if plan.is_traced {
        program = program.replace("(safe_", "TRACED(safe_");
    }
    let (program, main) = program.split_once("int main (void)").context("Csmith wrote no `main`")?;
    let (head, functions) =
        program.split_at(start_of_functions(program).context("Csmith wrote no function")?);
    let (variables, types): (Vec<&str>, Vec<&str>) =
        head.lines().partition(|line| line.starts_with("static "));
    let variables =
        variables.iter().filter_map(|line| line["static ".len()..].strip_suffix(';')?.split_once(" = "));
    let variables: Vec<(&str, &str)> = variables.chain([TRACE]).collect();
    let functions = format!("{functions}static uint64_t func_main(void){}", without_runtime(main));

    let mut text = types.join("\n") + "\n";
    if plan.storage == Storage::ProgramScope {
        for (declaration, value) in variables {
            writeln!(text, "static {declaration} = {value};")?;
        }
        writeln!(text, "{functions}\nKERNEL {{ *out = func_main(); }}")?;
        return Ok(text);
    }
    text += "struct State {\n";
    variables.iter().try_for_each(|(declaration, _)| writeln!(text, "  {declaration};"))?;
    text += "};\n";
    for (declaration, _) in &variables {
        let name = declaration.find("g_").and_then(|at| declaration[at..].split('[').next());
        writeln!(text, "#define {0} (state->{0})", name.context("a variable has no name")?)?;
    }
    functions.lines().try_for_each(|line| writeln!(text, "{}", with_state(line)))?;
    let space = if plan.storage == Storage::Local { "LOCAL " } else { "" };
    // The optimiser would work out most programs whole, if it saw where the state is.
    writeln!(text, "KERNEL {{\n  {space}struct State place;\n  struct State *volatile hidden = &place;")?;
    text += "  struct State *state = hidden;\n  struct State start = {\n";
    variables.iter().try_for_each(|(_, value)| writeln!(text, "    {value},"))?;
    text += "  };\n  __builtin_memcpy(state, &start, sizeof start);\n  *out = func_main(state);\n}\n";
    Ok(text)
}

fn start_of_functions(program: &str) -> Option<usize> {
    program[..program.find("func_")?].rfind('\n')
}

/// The body of `main`, which now returns the checksum.
fn without_runtime(main: &str) -> String {
    let replace = |line| match str::trim(line) {
        "platform_main_begin();" => "    uint64_t checksum = 0;",
        "return 0;" => "    return checksum + g_trace;",
        call if call.starts_with("crc32_") || call.starts_with("platform_") => "",
        _ => line,
    };
    main.lines().map(replace).collect::<Vec<_>>().join("\n")
}

/// Gives each function that the line declares or calls the state as its first parameter.
fn with_state(line: &str) -> String {
    let is_declaration = line.trim_start_matches("inline ").starts_with("static ");
    let state = if is_declaration { "struct State *state" } else { "state" };
    let mut pieces = line.split_inclusive('(').peekable();
    let mut result = String::new();
    while let Some(piece) = pieces.next() {
        result += piece;
        let name = piece.trim_end_matches('(').rsplit(|it: char| !it.is_alphanumeric() && it != '_').next();
        if let Some(next) = pieces.peek_mut().filter(|_| name.is_some_and(|name| name.starts_with("func_"))) {
            *next = next.strip_prefix("void").filter(|rest| rest.starts_with(')')).unwrap_or(next);
            result += state;
            result += if next.starts_with(')') { "" } else { ", " };
        }
    }
    result
}
