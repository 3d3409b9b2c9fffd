//! Types, and their definitions.

use llspv_ir::{AddressSpace, Error, FloatKind, Result, Type, TypeKind};
use smallvec::SmallVec;

use super::{Name, Parser, Slot};
use crate::results::{int_type, not_for_kernels, vector_type};
use crate::text::lexer::{Kind, decimal};

pub(super) type TypeList = SmallVec<[Type; 8]>;

impl Parser<'_> {
    /// `%name = type …`
    pub(super) fn type_definition(&mut self) -> Result<()> {
        let pos = self.pos();
        let name = Name::of(self.token);
        let used = self.named_types.get(&name).copied();
        if used.is_some_and(|slot| slot.awaited.is_none()) {
            return Err(self.redefined(pos));
        }
        self.module.types.check_count()?;
        let ty = self.named_type();
        self.expect(b'=')?;
        self.expect_word("type")?;
        let packed = self.at(b'<') && self.peek().kind == Kind::Punctuation(b'{');
        let ty = if self.eat_word("opaque") {
            ty
        } else if packed || self.at(b'{') {
            let members = self.members(packed)?;
            self.module.types.define_struct(ty, &members, packed);
            ty
        } else if used.is_some() {
            return Err(Error::invalid("only a struct type may be used before its definition"));
        } else {
            self.ty()?
        };
        self.named_types.insert(name, Slot { value: ty, awaited: None });
        self.module.origins.note_type(ty, pos);
        Ok(())
    }

    #[inline]
    pub(super) fn ty(&mut self) -> Result<Type> {
        let mut ty = match self.token.kind {
            Kind::Word => self.keyword_type()?,
            Kind::Local => self.named_type(),
            Kind::Punctuation(b'<') => self.angled(
                |parser| &mut parser.vector_types,
                |_, _| true,
                |parser| parser.noted(Self::composite_type),
            )?,
            _ => self.nested(|parser| parser.noted(Self::composite_type))?,
        };
        loop {
            ty = match self.token.kind {
                Kind::Punctuation(b'*') => self.star(ty, AddressSpace::PRIVATE)?,
                Kind::Punctuation(b'(') => {
                    self.nested(|parser| parser.noted(|parser| parser.function_type(ty)))?
                }
                Kind::Word if self.token.text == b"addrspace" => {
                    let space = self.address_space()?.unwrap_or_default();
                    self.star(ty, space)?
                }
                _ => return Ok(ty),
            };
        }
    }

    /// Reads a type that the verifier may find fault with.
    fn noted(&mut self, read: impl FnOnce(&mut Self) -> Result<Type>) -> Result<Type> {
        let pos = self.pos();
        self.module.types.check_count()?;
        read(self).inspect(|&ty| self.module.origins.note_type(ty, pos))
    }

    fn star(&mut self, pointee: Type, space: AddressSpace) -> Result<Type> {
        self.expect(b'*')?;
        self.module.types.check_count()?;
        self.module.typed_pointers = !self.erase_pointees;
        Ok(self.pointer_to(if self.erase_pointees { Type::I8 } else { pointee }, space))
    }

    #[inline]
    pub(super) fn pointer_to(&mut self, pointee: Type, space: AddressSpace) -> Type {
        self.memo.pointer_to(&self.module, pointee, space)
    }

    #[inline]
    fn keyword_type(&mut self) -> Result<Type> {
        let ty = match self.token.text {
            b"i32" => Type::I32,
            b"i64" => Type::I64,
            b"i1" => Type::BOOL,
            b"float" => Type::FLOAT,
            b"void" => Type::VOID,
            b"label" => Type::LABEL,
            b"metadata" => Type::METADATA,
            b"double" => Type::DOUBLE,
            b"half" => Type::HALF,
            b"token" => self.module.types.intern(TypeKind::Token),
            b"ptr" => {
                self.advance();
                self.saw_opaque_pointer = true;
                let space = self.address_space()?.unwrap_or_default();
                return Ok(self.pointer_to(Type::I8, space));
            }
            b"target" => return self.nested(Self::target_type),
            b"x86_mmx" | b"x86_amx" => return Err(not_for_kernels("an x86 register type").at(self.pos())),
            // A byte type differs from an integer only in what LLVM's optimiser may assume.
            [b'i' | b'b', digits @ ..] if let Some(bits) = decimal(digits) => {
                int_type(&self.module, bits).map_err(|error| error.at(self.pos()))?
            }
            word => match FloatKind::from_keyword(word) {
                Some(kind) => self.module.types.intern(TypeKind::Float(kind)),
                None => return Err(self.expected("a type")),
            },
        };
        self.advance();
        Ok(ty)
    }

    fn named_type(&mut self) -> Type {
        let awaited = Some(self.pos());
        let name = Name::of(self.advance());
        let module = &self.module;
        let slot = self.named_types.entry(name).or_insert_with_key(|name| Slot {
            value: module.types.identified_struct(module.strings.intern(name.text())),
            awaited,
        });
        slot.value
    }

    fn composite_type(&mut self) -> Result<Type> {
        let pos = self.pos();
        if self.eat(b'[') {
            let (len, element) = self.length_and_element(b']')?;
            return Ok(self.module.types.array(element, len));
        }
        let packed = self.eat(b'<');
        if self.at(b'{') {
            let members = self.members(packed)?;
            return Ok(self.module.types.literal_struct(&members, packed));
        }
        if !packed {
            return Err(self.expected("a type"));
        }
        if self.word() == b"vscale" {
            return Err(not_for_kernels("a scalable vector").at(pos));
        }
        let (len, element) = self.length_and_element(b'>')?;
        vector_type(&self.module, element, len).map_err(|error| error.at(pos))
    }

    fn length_and_element(&mut self, close: u8) -> Result<(u64, Type)> {
        let len = self.unsigned()?;
        self.expect_word("x")?;
        let element = self.ty()?;
        self.expect(close)?;
        Ok((len, element))
    }

    /// `{ … }` or `<{ … }>`, whose `<` may have been taken already.
    fn members(&mut self, packed: bool) -> Result<TypeList> {
        let mut members = TypeList::new();
        self.eat(b'<');
        self.expect(b'{')?;
        self.list(b'}', |parser| parser.ty().map(|member| members.push(member)))?;
        if packed {
            self.expect(b'>')?;
        }
        Ok(members)
    }

    fn function_type(&mut self, result: Type) -> Result<Type> {
        let (mut params, mut variadic) = (TypeList::new(), false);
        self.expect(b'(')?;
        self.list(b')', |parser| {
            variadic = parser.eat_word("...");
            if variadic { Ok(()) } else { parser.ty().map(|param| params.push(param)) }
        })?;
        Ok(self.module.types.function(result, &params, variadic))
    }

    fn target_type(&mut self) -> Result<Type> {
        let (mut types, mut ints) = (TypeList::new(), SmallVec::<[u32; 8]>::new());
        self.advance();
        self.expect(b'(')?;
        let name = self.symbol()?;
        while self.eat(b',') {
            match self.token.kind {
                Kind::Number => ints.push(self.unsigned_32()?),
                _ => types.push(self.ty()?),
            }
        }
        self.expect(b')')?;
        Ok(self.module.types.target(name, &types, &ints))
    }

    /// `addrspace(…)`, if that comes next.
    #[inline]
    pub(super) fn address_space(&mut self) -> Result<Option<AddressSpace>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        let space = self.parenthesised(|parser| {
            let layout = &parser.module.layout;
            let space = match (parser.token.kind, parser.token.text) {
                (Kind::String, b"A") => layout.alloca_space,
                (Kind::String, b"P") => layout.program_space,
                (Kind::String, b"G") => {
                    let stated =
                        layout.text().split('-').find_map(|part| part.strip_prefix('G')?.parse().ok());
                    AddressSpace(stated.unwrap_or_default())
                }
                _ => return parser.unsigned_32().map(AddressSpace),
            };
            parser.advance();
            Ok(space)
        });
        space.map(Some)
    }
}
