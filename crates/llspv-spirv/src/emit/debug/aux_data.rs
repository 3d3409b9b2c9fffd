//! Writes the attributes and metadata of functions and variables as `NonSemantic.AuxData`.
//!
//! These instructions come after all functions, since a non-semantic one may not refer forward.

use llspv_grammar::{Extension, Opcode};
use llspv_ir::{Attachment, Attrs, Metadata, Result, Symbol, Type};

use super::LIST_LENGTH;
use crate::debug_info::aux_data::{
    FLAGS, FUNCTION_ATTRIBUTE, FUNCTION_METADATA, SET_NAME, VARIABLE_ATTRIBUTE, VARIABLE_METADATA,
};
use crate::emit::linker::{Id, Linker};
use crate::emit::sections::Section;
use crate::emit::word::{Word, Words};

impl Linker<'_> {
    pub fn write_aux_data(&mut self) -> Result<()> {
        let module = self.module;
        for (id, function) in module.live_functions() {
            let Some(target) = self.functions.get(id) else { continue };
            self.aux_attributes(FUNCTION_ATTRIBUTE, target, function.attributes)?;
            self.aux_metadata(FUNCTION_METADATA, target, &function.attachments)?;
        }
        for (_, global) in module.live_globals() {
            if !global.attachments.is_empty() || global.attributes != Attrs::NONE {
                let target = self.constant(global.address()).map_err(|error| error.at(global.pos))?;
                self.aux_attributes(VARIABLE_ATTRIBUTE, target, global.attributes)?;
                self.aux_metadata(VARIABLE_METADATA, target, &global.attachments)?;
            }
        }
        Ok(())
    }

    fn aux_attributes(&mut self, instruction: u32, target: Id, attrs: Attrs) -> Result<()> {
        let (strings, attributes) = (&self.module.strings, self.module.attributes(attrs));
        let flags =
            FLAGS.iter().filter(|row| attributes.function.contains(row.1)).map(|row| strings.intern(row.0));
        let keywords = flags.chain(attributes.keywords.iter().copied()).map(|name| (name, Symbol::EMPTY));
        for (name, value) in keywords.chain(attributes.strings.iter().copied()) {
            let value = (value != Symbol::EMPTY).then(|| self.debug_string(value)).transpose()?;
            self.aux_instruction(instruction, target, name, value.as_slice())?;
        }
        Ok(())
    }

    /// Only a list of strings and numbers has a form here.
    fn aux_metadata(&mut self, instruction: u32, target: Id, attachments: &[Attachment]) -> Result<()> {
        let module = self.module;
        'attachments: for &Attachment { kind, node } in attachments {
            let Metadata::Tuple { items, .. } = &module.metadata[node] else { continue };
            let mut values = Words::new();
            for item in items {
                values.push(match item.map(|item| &module.metadata[item]) {
                    _ if values.len() == LIST_LENGTH => continue 'attachments,
                    Some(&Metadata::String(text)) => self.debug_string(text)?,
                    Some(&Metadata::Constant(number))
                        if module.constant(number).ty == Type::BOOL
                            || self.harmless_number(number) == Some(number) =>
                    {
                        Word::Const(number)
                    }
                    _ => continue 'attachments,
                });
            }
            self.aux_instruction(instruction, target, kind, &values)?;
        }
        Ok(())
    }

    fn aux_instruction(&mut self, instruction: u32, target: Id, name: Symbol, values: &[Word]) -> Result<()> {
        self.requirements.extension(Extension::KhrNonSemanticInfo)?;
        let set = self.debug.aux_set.map_or_else(|| self.import_set(SET_NAME), Ok)?;
        self.debug.aux_set = Some(set);
        let mut words = Words::from_slice(&[Word::Type(Type::VOID)]);
        words.extend([self.fresh_id(), set, instruction, target].map(Word::Raw));
        words.push(self.debug_string(name)?);
        words.extend_from_slice(values);
        self.write(Section::Functions, Opcode::ExtInst, &words)
    }
}
