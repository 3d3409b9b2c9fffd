//! Clang's `annotate` attribute, which SPIR-V calls `UserSemantic`.
//!
//! Annotations of functions and globals are listed in `llvm.global.annotations`. Those of variables, members
//! and expressions are calls of `llvm.var.annotation`, `llvm.ptr.annotation` and `llvm.annotation`.

use bstr::ByteSlice;
use llspv_grammar::Decoration;
use llspv_ir::analysis::Reachable;
use llspv_ir::{Body, Const, Decorated, Edit, FuncId, GlobalId, Inst, Module, Op, Result, Value};
use rustc_hash::FxHashSet;

const INTRINSICS: [&str; 3] = ["llvm.var.annotation", "llvm.ptr.annotation", "llvm.annotation"];

pub fn recognise(module: &mut Module) -> Result<()> {
    let mut texts = Texts { globals: Vec::new() };
    let list = module
        .live_globals()
        .map(|(id, _)| id)
        .find(|&id| module.global_name(id) == "llvm.global.annotations");
    if let Some(list) = list {
        let entries = module.globals[list]
            .initializer
            .map_or(Vec::new(), |entries| module.constant_parts(entries).to_vec());
        entries.into_iter().for_each(|entry| annotate_symbol(module, entry, &mut texts));
    }
    let is_annotation =
        |&id: &FuncId| INTRINSICS.iter().any(|name| module.function_name(id).starts_with_str(name));
    let callees: FxHashSet<FuncId> = module
        .live_functions()
        .filter(|(_, it)| it.is_declaration())
        .map(|(id, _)| id)
        .filter(is_annotation)
        .collect();
    if !callees.is_empty() {
        module.for_each_body(|module, _, body| annotate_values(module, body, &callees, &mut texts))?;
    }
    // Texts and file names are in a section that is never part of a program.
    let is_metadata = |&id: &GlobalId| {
        module.globals[id].section.is_some_and(|section| module.strings[section] == "llvm.metadata")
    };
    let spent: Vec<GlobalId> = texts.globals.into_iter().filter(is_metadata).chain(list).collect();
    if !spent.is_empty() {
        remove_unless_used(module, &spent);
    }
    Ok(())
}

fn remove_unless_used(module: &mut Module, globals: &[GlobalId]) {
    globals.iter().for_each(|&id| module.globals[id].removed = true);
    let mut used = Reachable::with_debug_uses(module);
    used.extend(module.live_functions().map(|(_, function)| function.address()));
    used.extend(module.live_globals().map(|(_, global)| global.address()));
    let kept: Vec<_> = globals.iter().filter(|&&id| used.contains(module.globals[id].address())).collect();
    kept.into_iter().for_each(|&id| module.globals[id].removed = false);
}

struct Texts {
    /// The globals that annotations point to.
    globals: Vec<GlobalId>,
}

impl Texts {
    /// The decoration for `[text, file, line, arguments]`. Integer arguments follow the text, as drivers expect.
    fn decoration(&mut self, module: &Module, parts: &[Const]) -> Option<Decorated> {
        let global = |&pointer: &Const| module.as_global(module.strip_casts(pointer));
        self.globals.extend(parts.iter().filter_map(global));
        let text = module.c_string_at(*parts.first()?)?;
        let mut text = text.to_str_lossy().into_owned();
        let arguments = parts.get(3).and_then(global).and_then(|id| module.globals[id].initializer);
        let arguments = arguments
            .iter()
            .flat_map(|&all| (0..).map_while(move |index| module.element(all, index)).take(256));
        for (index, number) in arguments.filter_map(|argument| module.as_signed(argument)).enumerate() {
            text += &format!("{} {number}", if index == 0 { ":" } else { "," });
        }
        Some(Decorated::with_string(Decoration::UserSemantic, module.strings.intern(text)))
    }
}

fn annotate_symbol(module: &mut Module, entry: Const, texts: &mut Texts) {
    let Some((&symbol, parts)) = module.constant_parts(entry).split_first() else { return };
    let (symbol, decoration) = (module.strip_casts(symbol), texts.decoration(module, parts));
    match (module.as_function(symbol), module.as_global(symbol)) {
        (Some(function), _) => module.functions[function].decorations.extend(decoration),
        (_, Some(global)) => module.globals[global].decorations.extend(decoration),
        _ => {}
    }
}

fn annotate_values(
    module: &Module,
    body: &mut Body,
    callees: &FxHashSet<FuncId>,
    texts: &mut Texts,
) -> Result<()> {
    body.rewrite(module, |builder, inst| {
        let (operands, ty) = (builder.operands(inst), builder.body[inst].ty);
        let is_annotation = builder.body.callee(module, inst).is_some_and(|callee| callees.contains(&callee));
        let (true, &[_, value, ref parts @ ..]) = (is_annotation, &operands[..]) else {
            return Ok(Edit::Keep);
        };
        module.check_expansion()?;
        let parts: Vec<Const> = parts.iter().map_while(|part| part.as_const()).collect();
        if let Some(decoration) = texts.decoration(module, &parts) {
            let subject = subject(builder.body, value);
            if let Some(subject) = subject.filter(|&it| !builder.body.decorations(it).contains(&decoration)) {
                builder.body.decorate(subject, decoration);
            }
        }
        Ok(match ty {
            llspv_ir::Type::VOID => Edit::Remove,
            _ if module.types.agree(ty, builder.type_of(value)) => Edit::Replace(value),
            _ => Edit::Keep,
        })
    })
}

/// The instruction under the casts that make a pointer fit the intrinsic.
fn subject(body: &Body, value: Value) -> Option<Inst> {
    let under_cast =
        |&inst: &Inst| matches!(body[inst].op, Op::Cast(_)).then(|| body.operands(inst)[0].as_inst())?;
    std::iter::successors(value.as_inst(), under_cast).take(4).last()
}
