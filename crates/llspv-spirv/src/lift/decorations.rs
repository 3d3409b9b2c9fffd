//! Finds an id's decorations, whether given directly or through a group, and lifts those that stay decorations.

use llspv_grammar::{Category, Decoration, Instruction, Opcode, Operand, OperandKind, Quantifier};
use llspv_ir::{Align, Decorated, Error, Literal, Md, Metadata, Module, Pos, Result, limits};
use smallvec::SmallVec;

use super::ids::Def;
use super::{Lifter, Source, leading, string};

#[derive(Clone, Copy)]
pub struct RawDecoration<'w> {
    pub kind: Decoration,
    pub operands: &'w [u32],
    pos: Pos,
}

impl RawDecoration<'_> {
    /// The first operand.
    pub fn word(&self) -> Result<u32> {
        let missing =
            || Error::invalid(format_args!("the decoration {} lacks its operand", self.kind)).at(self.pos);
        self.operands.first().copied().ok_or_else(missing)
    }
}

/// Every id's decorations, as lists that run backwards through one vector.
#[derive(Default)]
pub struct Decorations<'w> {
    links: Vec<(RawDecoration<'w>, Option<usize>)>,
}

impl Decorations<'_> {
    /// Whether any id has such a decoration.
    pub fn has(&self, kind: Decoration) -> bool {
        self.links.iter().any(|link| link.0.kind == kind)
    }
}

/// Whether a decoration of a parameter or a local value is only a hint, and one that LLVM has no use for.
/// `MaxByteOffset` bounds the accesses, where `dereferenceable` would say that the bytes exist.
pub fn is_unused_hint(kind: Decoration) -> bool {
    use Decoration::*;
    matches!(
        kind,
        Constant | NonWritable | NonReadable | Uniform | UniformId | MaxByteOffset | MaxByteOffsetId
    )
}

pub fn alignment(bytes: u64) -> Result<Align> {
    Align::new(bytes)
        .ok_or_else(|| Error::invalid(format_args!("the alignment {bytes} is not a power of two")))
}

impl<'w> Source<'w> {
    fn raw_decoration(
        &self,
        instruction: &Instruction,
        kind: u32,
        operands: &'w [u32],
    ) -> Result<RawDecoration<'w>> {
        let kind = Decoration::from_word(kind)
            .ok_or_else(|| self.environment.unknown(OperandKind::Decoration, kind))?;
        Ok(RawDecoration { kind, operands, pos: Pos::new(instruction.offset) })
    }

    pub(super) fn link(&mut self, id: u32, decoration: RawDecoration<'w>) {
        let links = &mut self.decorations.links;
        links.push((decoration, self.ids.latest_decoration(id)));
        self.ids.set_latest_decoration(id, links.len() - 1);
    }

    pub(super) fn add_decoration(&mut self, instruction: &Instruction<'w>) -> Result<()> {
        let ([id, kind], operands) = leading(instruction)?;
        self.link(id, self.raw_decoration(instruction, kind, operands)?);
        Ok(())
    }

    pub(super) fn add_group_decorations(&mut self, instruction: &Instruction<'w>) -> Result<()> {
        let ([group], ids) = leading(instruction)?;
        for decoration in self.decorations_of(group).into_iter().take_while(|_| !ids.is_empty()) {
            self.check_group_growth(self.decorations.links.len() + ids.len())?;
            ids.iter().for_each(|&id| self.link(id, decoration));
        }
        Ok(())
    }

    fn check_group_growth(&self, decorations: usize) -> Result<()> {
        let limit = limits::GROUP_DECORATIONS + 4 * self.words.len();
        if decorations > limit {
            Err(Error::limit("the number of decorations that groups apply", limit))
        } else {
            Ok(())
        }
    }

    /// In the module's order.
    #[inline]
    pub(super) fn decorations_of(&self, id: u32) -> SmallVec<[RawDecoration<'w>; 4]> {
        let links = &self.decorations.links;
        let indices = std::iter::successors(self.ids.latest_decoration(id), |&index| links[index].1);
        let mut found = SmallVec::new();
        indices.for_each(|index| found.push(links[index].0));
        found.reverse();
        found
    }

    pub(super) fn decoration(&self, id: u32, kind: Decoration) -> Option<RawDecoration<'w>> {
        self.decorations_of(id).into_iter().find(|decoration| decoration.kind == kind)
    }

    /// The number that `Alignment` or `AlignmentId` gives. Its constant must be lifted.
    pub(super) fn number(&self, module: &Module, decoration: &RawDecoration) -> Result<u64> {
        let word = decoration.word()?;
        if decoration.kind != Decoration::AlignmentId {
            return Ok(word.into());
        }
        match self.ids.get(word) {
            Def::Const(constant) if let Some(value) = module.as_int(constant) => Ok(value),
            def => Err(def.misused(word, "an integer constant").at(decoration.pos)),
        }
    }

    pub(super) fn decorated(&self, module: &Module, decoration: &RawDecoration) -> Result<Decorated> {
        let operands = self.literals(module, decoration.kind.entry().parameters(), decoration.operands);
        Ok(Decorated {
            kind: decoration.kind,
            operands: operands.map_err(|error| error.at(decoration.pos))?.into(),
        })
    }

    /// The operands of a decoration or an execution mode. The constants among them must be lifted.
    pub(super) fn literals(
        &self,
        module: &Module,
        grammar: &[Operand],
        mut words: &[u32],
    ) -> Result<Vec<Literal>> {
        let mut grammar = grammar.iter();
        let mut literals = Vec::new();
        while let [word, rest @ ..] = words {
            let kind = grammar.next().map_or(OperandKind::LiteralInteger, |operand| operand.kind);
            let literal;
            (literal, words) = match (kind, kind.category()) {
                (OperandKind::LiteralString, _) => {
                    string(module, words).map(|(text, rest)| (Literal::String(text), rest))?
                }
                (_, Category::Id) => match self.ids.get(*word) {
                    Def::Const(constant) => (Literal::Constant(constant), rest),
                    def => return Err(def.misused(*word, "a constant")),
                },
                _ => (Literal::Word(*word), rest),
            };
            literals.push(literal);
        }
        match grammar.find(|operand| operand.quantifier == Quantifier::One).map(|operand| operand.kind) {
            Some(kind) => Err(Error::invalid(format_args!("a {} operand is missing", kind.name()))),
            None => Ok(literals),
        }
    }
}

impl<'w> Lifter<'w> {
    /// An id's decorations, with the constants that they refer to lifted.
    pub(super) fn decorations_of(&mut self, id: u32) -> Result<SmallVec<[RawDecoration<'w>; 4]>> {
        let decorations = self.source.decorations_of(id);
        for decoration in &decorations {
            if decoration
                .kind
                .entry()
                .parameters()
                .first()
                .is_some_and(|it| it.kind.category() == Category::Id)
            {
                self.resolve(decoration.word()?)?;
            }
        }
        Ok(decorations)
    }

    pub(super) fn decorate_members(&mut self, instruction: &Instruction<'w>) -> Result<()> {
        let (decorations, members) = if instruction.opcode == Opcode::GroupMemberDecorate {
            let ([group], members) = leading(instruction)?;
            (self.source.decorations_of(group), members)
        } else {
            let ([_, _, kind], operands) = leading(instruction)?;
            (
                SmallVec::from_elem(self.source.raw_decoration(instruction, kind, operands)?, 1),
                &instruction.operands[..2],
            )
        };
        for &[id, member] in members.as_chunks().0 {
            let ty = self.type_at(id)?;
            if self.module.types.as_struct(ty).is_none_or(|made| made.members().len() <= member as usize) {
                return Err(Error::invalid(format_args!("%{id} has no member {member}")));
            }
            self.source.check_group_growth(self.module.spirv.member_decorations.len() + decorations.len())?;
            for decoration in &decorations {
                let decorated = self.source.decorated(&self.module, decoration)?;
                self.module.spirv.member_decorations.push((ty, member, decorated));
            }
        }
        Ok(())
    }

    /// The node for a domain, a scope or a list of scopes, as LLVM's `alias.scope` and `noalias` have them.
    pub(super) fn alias_declaration(&mut self, instruction: &Instruction) -> Result<Md> {
        use Opcode::{
            AliasDomainDeclINTEL as Domain, AliasScopeDeclINTEL as Scope, AliasScopeListDeclINTEL as List,
        };
        let (opcode, mut items) = (instruction.opcode, Vec::new());
        if opcode == Scope {
            leading::<1>(instruction)?;
        }
        for (index, &id) in instruction.operands.iter().enumerate() {
            let def = self.resolve(id)?;
            items.push(match (opcode, index, def, self.source.alias_declarations.get(&id)) {
                (Scope, 0, Def::Metadata(node), Some(Domain))
                | (List, _, Def::Metadata(node), Some(Scope)) => node,
                (Domain, 0, Def::String(name), _) | (Scope, 1, Def::String(name), _) => {
                    self.module.metadata.push(Metadata::String(name))
                }
                _ => return Err(def.misused(id, &format!("what {opcode} takes there"))),
            });
        }
        self.source.alias_declarations.insert(instruction.result, opcode);
        let is_list = opcode == List;
        Ok(if is_list { self.module.new_md_tuple(items) } else { self.module.new_md_identity(items) })
    }
}
