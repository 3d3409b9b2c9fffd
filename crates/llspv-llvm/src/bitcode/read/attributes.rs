//! Attribute groups, and the lists of them that functions and calls refer to.

use llspv_ir::{Attributes, Attrs, Module, Result, Slot, Symbol, Type, ValueAttributes};
use rustc_hash::FxHashMap;

use super::record::{Fields, Record, lookup, missing};
use super::unknown;
use crate::attributes::{Argument, Kind, add_to_function, add_to_value, lacks_type};
use crate::bitcode::codes::{attribute, form};

/// The attribute of each bit in a list from before LLVM 3.3. Bits 16 to 31 hold the alignment.
const OLD_BITS: [(u32, u64); 16] = [
    (0, 34),
    (1, 24),
    (2, 17),
    (4, 29),
    (5, 18),
    (6, 9),
    (7, 3),
    (9, 20),
    (10, 21),
    (11, 14),
    (12, 2),
    (13, 19),
    (32, 11),
    (33, 16),
    (34, 13),
    (36, 4),
];

/// The attributes of one function, result or parameter.
struct Group {
    /// [`attribute::ON_FUNCTION`], zero for the result, or a parameter's number from one.
    slot: u64,
    /// A function's own attributes. Those of a parameter or a result are both kept in this list's `result`.
    attributes: Attributes,
}

#[derive(Default)]
pub(super) struct AttributeLists {
    groups: Vec<Group>,
    numbered: FxHashMap<u64, usize>,
    lists: Vec<Vec<usize>>,
}

/// The lists that have been resolved, by number and count of parameters.
pub(super) type Resolved = FxHashMap<(u64, usize), Attrs>;

impl Group {
    fn add(&mut self, module: &Module, kind: Kind, argument: Argument) -> Result<()> {
        if self.slot != attribute::ON_FUNCTION {
            return add_to_value(&mut self.attributes.result, kind, argument);
        }
        add_to_function(module, &mut self.attributes, kind, argument);
        Ok(())
    }

    fn read(module: &Module, types: &[Type], mut fields: Fields) -> Result<Self> {
        let mut group = Self { slot: fields.next()?, attributes: Attributes::default() };
        let string = |fields: &mut Fields| -> Result<Symbol> {
            let text = fields.take(fields.0.iter().take_while(|&&byte| byte != 0).count() as u64)?.text();
            fields.next().map(|_| module.strings.intern(text))
        };
        while let Some(form) = fields.optional() {
            if let form::KEY | form::KEY_AND_VALUE = form {
                let key = string(&mut fields)?;
                let value = if form == form::KEY { Symbol::EMPTY } else { string(&mut fields)? };
                group.attributes.strings.push((key, value));
                continue;
            }
            let kind = Kind(fields.next()?);
            match form {
                form::KEYWORD | form::NO_TYPE => group.add(module, kind, Argument::None)?,
                form::INT => group.add(module, kind, Argument::Int(fields.next()?))?,
                form::TYPE => {
                    group.add(module, kind, Argument::Type(lookup(types, fields.next()?, "type")?))?
                }
                form::RANGE | form::RANGES => {
                    let count = if form == form::RANGES { fields.next()? } else { 1 };
                    let bits = fields.next()?;
                    (0..count).try_for_each(|_| fields.skip_range(bits))?;
                }
                _ => return Err(unknown("form of attribute", form)),
            }
        }
        group.attributes.check_size().map(|()| group)
    }

    fn from_old_bits(module: &Module, slot: u64, bits: u64) -> Result<Self> {
        let mut group = Self { slot, attributes: Attributes::default() };
        for (_, number) in OLD_BITS.into_iter().filter(|(bit, _)| bits >> bit & 1 == 1) {
            group.add(module, Kind(number), Argument::None)?;
        }
        group.add(module, Kind::ALIGN, Argument::Int(bits >> 16 & 0xffff))?;
        Ok(group)
    }
}

impl AttributeLists {
    pub(super) fn add(&mut self, module: &Module, types: &[Type], code: u64, record: &Record) -> Result<()> {
        let mut fields = record.fields();
        match code {
            attribute::GROUP => {
                self.numbered.insert(fields.next()?, self.groups.len());
                self.groups.push(Group::read(module, types, fields)?);
            }
            attribute::LIST => {
                let group = |number| {
                    self.numbered.get(number).copied().ok_or_else(|| missing("attribute group", *number))
                };
                self.lists.push(fields.0.iter().map(group).collect::<Result<_>>()?);
            }
            attribute::OLD_LIST => {
                let first = self.groups.len();
                while let Some(slot) = fields.optional() {
                    self.groups.push(Group::from_old_bits(module, slot, fields.next()?)?);
                }
                self.lists.push((first..self.groups.len()).collect());
            }
            _ => {}
        }
        Ok(())
    }

    /// The list with the given number, counted from one, for parameters or arguments of these types.
    #[inline]
    pub(super) fn resolve(
        &self,
        module: &Module,
        number: u64,
        params: &[Type],
        cache: &mut Resolved,
    ) -> Result<Attrs> {
        if number == 0 {
            return Ok(Attrs::NONE);
        }
        if let Some(&attrs) = cache.get(&(number, params.len())) {
            return Ok(attrs);
        }
        let list = usize::try_from(number - 1).ok().and_then(|index| self.lists.get(index));
        let list = list.ok_or_else(|| missing("attribute list", number))?;
        module.afford_expansion(list.len())?;
        let mut whole = Attributes::default();
        let mut depends_on_types = false;
        for &group in list {
            let Group { slot, ref attributes } = self.groups[group];
            if slot <= params.len() as u64 {
                let slot = slot.checked_sub(1).map_or(Slot::Result, |index| Slot::Param(index as u32));
                whole.value_strings.extend(attributes.strings.iter().map(|&(key, value)| (slot, key, value)));
                whole.check_size()?;
            }
            match slot {
                attribute::ON_FUNCTION => {
                    whole.function = attributes.function;
                    whole.keywords.clone_from(&attributes.keywords);
                    whole.strings.clone_from(&attributes.strings);
                }
                0 => whole.result = attributes.result,
                _ if slot <= params.len() as u64 => {
                    let index = slot as usize - 1;
                    let param: &mut ValueAttributes = whole.param_mut(index);
                    *param = attributes.result;
                    if lacks_type(param) {
                        param.pointee = module.types.pointee(params[index]);
                        depends_on_types = true;
                    }
                }
                _ => {}
            }
        }
        let attrs = module.intern_attributes(whole);
        if !depends_on_types {
            cache.insert((number, params.len()), attrs);
        }
        Ok(attrs)
    }
}
