//! Decorations as metadata: `!spirv.Decorations` is a list of tuples, each a decoration and its operands.

use llspv_grammar::{Capability, Decoration};
use llspv_ir::{
    Align, Attachment, Body, Builder, Decorated, Edit, Error, Flags, FuncId, GlobalKind, Inst, Kinds,
    Literal, Md, Module, Op, Result, Symbol, Type, ValueAttributes, ValueFlags,
};

use super::nodes::{literal_nodes, literals, word};
use super::operands::check_decoration;

const LIST: &str = "spirv.Decorations";
const PARAMETER_LISTS: &str = "spirv.ParameterDecorations";
/// As [`LIST`], but each tuple ends in the number of the operand that it is for.
const OPERAND_LIST: &str = "spirv.DecorationCacheControlINTEL";

/// The decorations in `list`, less those that mean nothing outside a shader.
fn read_list(module: &Module, list: Option<Md>) -> Result<Vec<Decorated>> {
    let items = list.map_or(&[][..], |list| module.md_items(list));
    module.afford_expansion(items.len())?;
    let nodes = items.iter().flatten();
    let mut decorations =
        nodes.map(|&node| read(module, module.md_items(node))).collect::<Result<Vec<_>>>()?;
    decorations.retain(|decoration| match decoration.kind {
        // The symbol's own name and linkage already give this decoration.
        Decoration::LinkageAttributes => false,
        kind => kind.entry().capabilities() != [Capability::Shader],
    });
    Ok(decorations)
}

fn read(module: &Module, items: &[Option<Md>]) -> Result<Decorated> {
    let number = items.first().and_then(|&item| word(module, item));
    let unknown = || {
        Error::unsupported(format_args!(
            "metadata names the unknown decoration {}",
            number.unwrap_or(u32::MAX)
        ))
    };
    let kind = number.and_then(Decoration::from_word).ok_or_else(unknown)?;
    let decorated = Decorated { kind, operands: literals(module, kind.entry(), &items[1..])? };
    check_decoration(module, &decorated).map(|()| decorated)
}

/// Takes the `Alignment` decorations out of a variable's list, and gives the greatest of them and its own.
fn take_alignment(decorations: &mut Vec<Decorated>, own: Option<Align>) -> Option<Align> {
    let stated =
        decorations.extract_if(.., |it| it.kind == Decoration::Alignment).map(|it| match it.operands[..] {
            [Literal::Word(bytes)] => Align::new(bytes.into()),
            _ => None,
        });
    stated.fold(own, Option::max)
}

pub(super) fn recognise(module: &mut Module) -> Result<()> {
    for id in module.globals.ids() {
        let global = &module.globals[id];
        let mut decorations = read_list(module, module.attached(&global.attachments, LIST))
            .map_err(|error| error.at(global.pos))?;
        decorations.retain(|it| it.kind != Decoration::Constant || global.kind != GlobalKind::Constant);
        module.globals[id].align = take_alignment(&mut decorations, global.align);
        module.globals[id].decorations.extend(decorations);
    }
    for id in module.functions.ids() {
        if !module.functions[id].attachments.is_empty() {
            recognise_function(module, id).map_err(|error| module.blame(id, error))?;
        }
    }
    let kinds = [LIST, OPERAND_LIST, "fpmath"].map(|name| module.strings.intern(name));
    module.for_each_body(|module, _, body| {
        let is_relevant = |attachment: &Attachment| kinds.contains(&attachment.kind);
        if !body.all_attachments().any(is_relevant) {
            return Ok(());
        }
        let is_wanted = |body: &Body, inst| !body.attachments(inst).is_empty();
        body.rewrite_where(module, Kinds::all(), is_wanted, |b, inst| {
            recognise_instruction(b, inst, kinds).map(|()| Edit::Keep)
        })
    })
}

fn recognise_function(module: &mut Module, id: FuncId) -> Result<()> {
    let function = &module.functions[id];
    let decorations = read_list(module, module.attached(&function.attachments, LIST))?;
    let lists = module
        .attached(&function.attachments, PARAMETER_LISTS)
        .map_or(&[][..], |lists| module.md_items(lists));
    let mut of_params = function.param_decorations.clone();
    let known: rustc_hash::FxHashSet<_> = of_params.iter().cloned().collect();
    for (index, &list) in lists.iter().enumerate().take(module.signature(id).params.len()) {
        let attributes = module.attributes(function.attributes).param(index);
        let new =
            read_list(module, list)?.into_iter().filter(|decoration| !is_stated_by(decoration, attributes));
        of_params
            .extend(new.map(|decoration| (index as u32, decoration)).filter(|pair| !known.contains(pair)));
    }
    module.functions[id].decorations.extend(decorations);
    module.functions[id].param_decorations = of_params;
    Ok(())
}

/// Whether a parameter's attributes already make this decoration.
fn is_stated_by(decoration: &Decorated, attributes: ValueAttributes) -> bool {
    match (decoration.kind, &decoration.operands[..]) {
        (Decoration::Alignment, _) => attributes.align.is_some(),
        (Decoration::MaxByteOffset, _) => attributes.dereferenceable != 0,
        (Decoration::FuncParamAttr, &[Literal::Word(word)]) => {
            ValueFlags::from_spirv(word).is_some_and(|flag| attributes.flags.contains(flag))
        }
        _ => false,
    }
}

fn recognise_instruction(
    b: &mut Builder,
    inst: Inst,
    [list, operand_list, fpmath]: [Symbol; 3],
) -> Result<()> {
    let module = b.module;
    for Attachment { kind, node } in b.body.attachments(inst).to_vec() {
        if kind == list {
            let has_flags = b.body[inst].flags.intersects(Flags::FAST);
            let mut decorations = read_list(module, Some(node))?;
            if let Op::Alloca { align, .. } = &mut b.body[inst].op {
                *align = take_alignment(&mut decorations, *align);
            }
            decorations
                .into_iter()
                .filter(|it| !has_flags || it.kind != Decoration::FPFastMathMode)
                .for_each(|it| b.body.decorate(inst, it));
        } else if kind == operand_list {
            decorate_operands(b, inst, node)?;
        } else if kind == fpmath
            && let Some(ulps) = module.md_item(node, 0).and_then(|item| module.md_constant(item))
            && let (Type::FLOAT, &llspv_ir::ConstKind::Float(bits)) =
                (module.constant(ulps).ty, &module.constant(ulps).kind)
        {
            b.body.decorate(inst, Decorated::new(Decoration::FPMaxErrorDecorationINTEL, &[bits as u32]));
        }
    }
    Ok(())
}

/// A cache control is for one use of a pointer, so that use gets a pointer of its own.
fn decorate_operands(b: &mut Builder, inst: Inst, list: Md) -> Result<()> {
    let (module, op, first_new) = (b.module, b.body[inst].op, b.body.inst_count());
    for &node in module.md_items(list).iter().flatten() {
        let malformed = || Error::invalid(format_args!("`!{OPERAND_LIST}` names no pointer operand"));
        let (&number, items) = module.md_items(node).split_last().ok_or_else(malformed)?;
        // LLVM has a call's callee last and a store's pointer second.
        let index = match (op, word(module, number).ok_or_else(malformed)? as usize) {
            (Op::Call { .. }, number) => number + 1,
            (Op::Store(_), number) => number ^ 1,
            (_, number) => number,
        };
        let pointer = b
            .body
            .operands(inst)
            .get(index)
            .copied()
            .filter(|&pointer| b.is_pointer(pointer))
            .ok_or_else(malformed)?;
        let own = pointer.as_inst().filter(|own| own.index() >= first_new).unwrap_or_else(|| {
            let accessed = match op {
                Op::Load(_) => b.body[inst].ty,
                Op::Store(_) => b.type_of(b.body.operands(inst)[1]),
                _ => Type::I8,
            };
            let ty = module.types.pointer_to(accessed, b.space_of(pointer));
            b.add(Op::Gep { source: accessed }, Flags::empty(), ty, &[pointer, b.i32(0)])
        });
        b.body.operands_mut(inst)[index] = own.into();
        b.body.decorate(own, read(module, items)?);
    }
    Ok(())
}

fn list_node<'a>(module: &Module, decorations: impl IntoIterator<Item = &'a Decorated>) -> Md {
    module.new_md_tuple(
        decorations
            .into_iter()
            .map(|it| module.new_md_tuple(literal_nodes(module, it.kind as u32, &it.operands))),
    )
}

fn list_attachment(module: &Module, decorations: &[Decorated]) -> Option<Attachment> {
    (!decorations.is_empty()).then(|| module.new_attachment(LIST, list_node(module, decorations)))
}

pub(super) fn spell(module: &mut Module) {
    for id in module.globals.ids() {
        let decorations = std::mem::take(&mut module.globals[id].decorations);
        let list = list_attachment(module, &decorations);
        module.globals[id].attachments.extend(list);
    }
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        let (own, of_params) =
            (std::mem::take(&mut function.decorations), std::mem::take(&mut function.param_decorations));
        let lists = (!of_params.is_empty()).then(|| {
            let mut lists = vec![Vec::new(); module.signature(id).params.len()];
            of_params.iter().for_each(|(index, decoration)| lists[*index as usize].push(decoration));
            module.new_attachment(
                PARAMETER_LISTS,
                module.new_md_tuple(lists.into_iter().map(|list| list_node(module, list))),
            )
        });
        let attachments = list_attachment(module, &own).into_iter().chain(lists);
        module.functions[id].attachments.extend(attachments);
    }
    module.with_bodies(|module, bodies| {
        let decorated = bodies.into_iter().filter(|(_, body)| body.has_decorations());
        decorated.for_each(|(_, body)| spell_body(module, body));
    });
}

fn spell_body(module: &Module, body: &mut Body) {
    for inst in body.insts().filter(|&inst| !body.decorations(inst).is_empty()).collect::<Vec<_>>() {
        let mut decorations = body.take_decorations(inst);
        let is_float = module.types.float_kind(body[inst].ty).is_some();
        for accuracy in
            decorations.extract_if(.., |it| is_float && it.kind == Decoration::FPMaxErrorDecorationINTEL)
        {
            // LLVM wants a finite error above zero.
            if let [Literal::Word(bits @ 1..0x7f80_0000)] = accuracy.operands[..] {
                let ulps = module.new_md_constant(module.with_bits(Type::FLOAT, &[bits.into()], false));
                body.attach(inst, module.new_attachment("fpmath", module.new_md_tuple([ulps])));
            }
        }
        if let Some(list) = list_attachment(module, &decorations) {
            body.attach(inst, list);
        }
    }
}
