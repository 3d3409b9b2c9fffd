//! The demangler. It follows the whole grammar of types, since each is a candidate for
//! substitution (`S_`, `S0_`) and shifts the numbers of later ones, but keeps only what a [`Param`] holds.

use llspv_ir::{AddressSpace, FloatKind, limits};
use smallvec::SmallVec;

use super::param::{Base, Demangled, Param, Params, Qualifiers, lane_count};

/// The name of a function that is in no namespace, whether or not it is mangled.
pub fn plain_name(symbol: &[u8]) -> Option<&[u8]> {
    match symbol.strip_prefix(b"_Z") {
        Some(rest) => Reader::new(rest.strip_prefix(b"L").unwrap_or(rest), false).source_name(),
        None => Some(symbol),
    }
}

/// `None` if `symbol` is not a mangled name, or the name itself cannot be read.
pub fn demangle(symbol: &[u8]) -> Option<Demangled<'_>> {
    let encoding = symbol.strip_prefix(b"_Z")?;
    let first = Reader::new(encoding, false).function()?;
    if first.is_complete {
        return Some(first);
    }
    Reader::new(encoding, true).function().filter(|second| second.is_complete).or(Some(first))
}

/// A type, with the qualifiers that it has itself.
#[derive(Clone, Copy)]
struct Qualified<'a>(Param<'a>, Qualifiers);

impl<'a> From<Base<'a>> for Qualified<'a> {
    fn from(base: Base<'a>) -> Self {
        Self(Param::new(base), Qualifiers::default())
    }
}

/// What the name of a function or a class ends in.
struct Name<'a> {
    last: &'a [u8],
    is_nested: bool,
    arguments: Option<Params<'a>>,
}

struct Reader<'a> {
    rest: &'a [u8],
    substitutions: SmallVec<[Qualified<'a>; 12]>,
    template_arguments: Params<'a>,
    depth: usize,
    /// In OpenCL, `private` is a qualifier that is not written but is still a candidate for substitution.
    counts_private: bool,
}

impl<'a> Reader<'a> {
    fn new(rest: &'a [u8], counts_private: bool) -> Self {
        Self {
            rest,
            substitutions: SmallVec::new(),
            template_arguments: Params::new(),
            depth: 0,
            counts_private,
        }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix.as_bytes()).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, prefix: &str) -> Option<()> {
        self.eat(prefix).then_some(())
    }

    fn number(&mut self, radix: u32) -> Option<usize> {
        let is_digit = |byte: &&u8| byte.is_ascii_digit() || (radix > 10 && byte.is_ascii_uppercase());
        let digits = self.rest.split_off(..self.rest.iter().take_while(is_digit).count())?;
        usize::from_str_radix(std::str::from_utf8(digits).ok()?, radix).ok()
    }

    /// The number in `S_`, `S0_`, `T_` and so on.
    fn index(&mut self, radix: u32) -> Option<usize> {
        if self.eat("_") {
            return Some(0);
        }
        let index = self.number(radix)?.checked_add(1)?;
        self.expect("_").map(|()| index)
    }

    fn source_name(&mut self) -> Option<&'a [u8]> {
        let len = self.number(10)?;
        self.rest.split_off(..len)
    }

    fn remember(&mut self, ty: Qualified<'a>) -> Qualified<'a> {
        self.substitutions.push(ty);
        ty
    }

    fn function(mut self) -> Option<Demangled<'a>> {
        self.eat("L");
        let Name { last: name, is_nested, arguments } = self.name()?;
        let mut function =
            Demangled { name, is_nested, result: None, params: Params::new(), is_complete: false };
        // Constructors, destructors and operators have no name here, and the first two no result.
        let has_result = arguments.is_some() && !name.is_empty();
        self.template_arguments = arguments.unwrap_or_default();
        function.is_complete = self.signature(&mut function, has_result).is_some();
        Some(function)
    }

    fn signature(&mut self, function: &mut Demangled<'a>, has_result: bool) -> Option<()> {
        if has_result {
            function.result = Some(self.ty()?.0);
        }
        // LLVM tells apart two functions of one name by a suffix such as `.1`.
        while !matches!(self.rest, [] | [b'.', ..]) {
            let Qualified(param, own) = self.ty()?;
            // A parameter is in no address space, so a substitution was misnumbered.
            if own.space != AddressSpace::PRIVATE {
                return None;
            }
            if param != Param::VOID {
                function.params.push(param);
            }
        }
        Some(())
    }

    /// Every prefix of the name is a candidate for substitution. The whole is one only if it is a type, as the caller knows.
    fn name(&mut self) -> Option<Name<'a>> {
        let is_delimited = self.eat("N");
        while is_delimited && ["r", "V", "K", "R", "O"].iter().any(|qualifier| self.eat(qualifier)) {}
        while is_delimited && self.eat("U") {
            self.source_name()?;
            while self.eat("V") || self.eat("K") {}
        }
        let is_nested = self.eat("St") || is_delimited;
        let mut name = Name { last: &[], is_nested, arguments: None };
        loop {
            let mut is_new = true;
            if self.eat("I") {
                name.arguments = Some(self.template_arguments()?);
            } else {
                is_new = !self.rest.starts_with(b"S");
                (name.last, name.arguments) = (self.name_part()?, None);
            }
            if if is_delimited { self.eat("E") } else { !self.rest.starts_with(b"I") } {
                return Some(name);
            }
            if is_new {
                self.remember(Base::Named(name.last).into());
            }
        }
    }

    fn name_part(&mut self) -> Option<&'a [u8]> {
        self.eat("L");
        let part = match *self.rest {
            [b'0'..=b'9', ..] => self.source_name()?,
            [b'S', b'a'..=b'z', ..] | [b'C' | b'D', b'0'..=b'5', ..] | [b'a'..=b'z', _, ..] => {
                self.rest.split_off(..2).filter(|&code| code != b"cv").map(|_| &[])?
            }
            _ => match self.substitution()?.0.base {
                Base::Named(name) => name,
                _ => &[],
            },
        };
        while self.eat("B") {
            self.source_name()?;
        }
        Some(part)
    }

    fn substitution(&mut self) -> Option<Qualified<'a>> {
        self.expect("S")?;
        let index = self.index(36)?;
        self.substitutions.get(index).copied()
    }

    /// Reads up to the `E` that closes a list.
    fn template_arguments(&mut self) -> Option<Params<'a>> {
        let mut arguments = Params::new();
        while !self.eat("E") {
            arguments.push(self.nested(Self::template_argument)?);
        }
        Some(arguments)
    }

    fn template_argument(&mut self) -> Option<Param<'a>> {
        if self.eat("J") {
            self.template_arguments()?;
        } else if self.eat("L") {
            self.ty()?;
            self.rest.split_off(..=self.rest.iter().position(|&byte| byte == b'E')?)?;
        } else {
            return Some(self.ty()?.0);
        }
        Some(Param::new(Base::Other))
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth == limits::NESTING {
            return None;
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn ty(&mut self) -> Option<Qualified<'a>> {
        if let Some(base) = self.builtin_type() {
            return Some(base.into());
        }
        let before = self.rest;
        if let Some(known) = self.substitution().filter(|_| !self.rest.starts_with(b"I")) {
            return Some(known);
        }
        self.rest = before;
        let ty = self.nested(Self::compound_type)?;
        Some(self.remember(ty))
    }

    fn builtin_type(&mut self) -> Option<Base<'a>> {
        let int = |bits, signed| Base::Int { bits, signed };
        let (base, len) = match *self.rest {
            [b'v', ..] => (Base::Void, 1),
            [b'b', ..] => (Base::Bool, 1),
            [code @ (b'c' | b'a' | b'h'), ..] => (int(8, code != b'h'), 1),
            [code @ (b's' | b't'), ..] => (int(16, code == b's'), 1),
            [code @ (b'i' | b'w' | b'j'), ..] => (int(32, code != b'j'), 1),
            [code @ (b'l' | b'x' | b'm' | b'y'), ..] => (int(64, matches!(code, b'l' | b'x')), 1),
            [code @ (b'n' | b'o'), ..] => (int(128, code == b'n'), 1),
            [b'f', ..] => (Base::Float(FloatKind::Float), 1),
            [b'd', ..] => (Base::Float(FloatKind::Double), 1),
            [b'z', ..] => (Base::Ellipsis, 1),
            [b'e' | b'g', ..] => (Base::Other, 1),
            [b'D', b'h', ..] => (Base::Float(FloatKind::Half), 2),
            [b'D', b'F', b'1', b'6', b'_', ..] => (Base::Float(FloatKind::Half), 5),
            [b'D', b'F', b'1', b'6', b'b', ..] => (Base::Float(FloatKind::BFloat), 5),
            [b'D', b'n' | b'a' | b'i' | b's' | b'u', ..] => (Base::Other, 2),
            _ => return None,
        };
        self.rest = &self.rest[len..];
        Some(base)
    }

    /// Any type that is a candidate for substitution.
    fn compound_type(&mut self) -> Option<Qualified<'a>> {
        let param = if self.eat("P") || self.eat("R") || self.eat("O") {
            let is_unqualified = !matches!(self.rest, [b'U' | b'K' | b'V' | b'r', ..]);
            let pointee = self.ty()?;
            if self.counts_private && is_unqualified && pointee.1 == Qualifiers::default() {
                self.remember(pointee);
            }
            pointee.0.behind(pointee.1)
        } else if self.eat("Dv") {
            let lanes = lane_count(self.number(10)?)?;
            self.expect("_")?;
            Param { lanes: Some(lanes), ..self.ty()?.0 }
        } else if self.eat("U7_Atomic") {
            Param { is_atomic: true, ..self.ty()?.0 }
        } else if self.eat("U13block_pointer") {
            self.ty()?.0
        } else if self.eat("F") {
            let types = self.template_arguments()?;
            Param::new(Base::Block {
                takes_local_pointers: types.get(1).is_some_and(|&ty| ty != Param::VOID),
            })
        } else if self.eat("T") {
            let index = self.index(10)?;
            *self.template_arguments.get(index)?
        } else if let [b'D', sign @ (b'B' | b'U'), ref rest @ ..] = *self.rest {
            self.rest = rest;
            let bits = u32::try_from(self.index(10)?.checked_sub(1)?).ok()?;
            if !(1..=limits::INTEGER_WIDTH).contains(&bits) {
                return None;
            }
            Param::new(Base::Int { bits, signed: sign == b'B' })
        } else if self.eat("A") {
            self.index(10)?;
            self.ty().map(|_| Param::new(Base::Other))?
        } else if self.eat("u") {
            Param::new(Base::Named(self.source_name()?))
        } else if matches!(self.rest, [b'U' | b'K' | b'V' | b'r', ..]) {
            return self.qualified_type();
        } else if matches!(self.rest, [b'0'..=b'9' | b'N' | b'S', ..]) {
            Param::new(Base::Named(self.name()?.last))
        } else {
            return None;
        };
        Some(Qualified(param, Qualifiers::default()))
    }

    /// Clang makes one substitution candidate of a type with all its qualifiers, in whatever order they come.
    fn qualified_type(&mut self) -> Option<Qualified<'a>> {
        let mut qualifiers = Qualifiers::default();
        loop {
            if self.eat("K") {
                qualifiers.is_const = true;
            } else if self.eat("V") {
                qualifiers.is_volatile = true;
            } else if !self.rest.starts_with(b"U7_Atomic") && self.eat("U") {
                qualifiers.space = address_space(self.source_name()?)?;
            } else if !self.eat("r") {
                return Some(Qualified(self.ty()?.0, qualifiers));
            }
        }
    }
}

fn address_space(name: &[u8]) -> Option<AddressSpace> {
    if let Some(number) = name.strip_prefix(b"AS") {
        return std::str::from_utf8(number).ok()?.parse().ok().map(AddressSpace);
    }
    // Other targets write the language's own names, after `CL`, `SY` or `CU`.
    Some(match name.get(2..)? {
        b"private" => AddressSpace::PRIVATE,
        b"global" | b"device" => AddressSpace::GLOBAL,
        b"constant" => AddressSpace::CONSTANT,
        b"local" | b"shared" => AddressSpace::LOCAL,
        b"generic" => AddressSpace::GENERIC,
        _ => return None,
    })
}
