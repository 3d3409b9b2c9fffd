//! The parser's view of tokens: taking them, and saying what was expected instead.

use std::borrow::Cow;

use bstr::{BStr, ByteSlice};
use llspv_ir::{Error, Pos, Result, Symbol, Type, limits};

use rustc_hash::FxHashMap;

use super::Parser;
use crate::print_type;
use crate::text::lexer::{Kind, Lexer, Token, decimal, unescape};

/// The name of a value, block or type, without its sigil.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Name<'a> {
    Number(u64),
    Text(Cow<'a, [u8]>),
}

impl<'a> Name<'a> {
    #[inline(always)]
    pub(super) fn of(token: Token<'a>) -> Self {
        match decimal(token.text) {
            _ if token.quoted => Self::Text(unescape(token.text)),
            Some(number) => Self::Number(number),
            None => Self::Text(Cow::Borrowed(token.text)),
        }
    }

    /// What the IR calls it: a numbered thing has no name.
    pub(super) fn text(&self) -> &[u8] {
        match self {
            Self::Number(_) => &[],
            Self::Text(text) => text,
        }
    }
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn pos(&self) -> Pos {
        Pos::new(self.token.start)
    }

    /// Moves on, and returns the token that was current.
    #[inline]
    pub(super) fn advance(&mut self) -> Token<'a> {
        let taken = self.token;
        self.read_token();
        taken
    }

    #[inline(never)]
    fn read_token(&mut self) {
        self.lexer.read(&mut self.token);
    }

    /// The token after the current one.
    pub(super) fn peek(&self) -> Token<'a> {
        self.lexer.clone().token()
    }

    #[inline]
    pub(super) fn at(&self, punctuation: u8) -> bool {
        self.token.kind == Kind::Punctuation(punctuation)
    }

    #[inline]
    pub(super) fn eat(&mut self, punctuation: u8) -> bool {
        let found = self.at(punctuation);
        if found {
            self.advance();
        }
        found
    }

    #[inline]
    pub(super) fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected_text(&[punctuation])) }
    }

    /// The current token if it is a word, and otherwise nothing.
    #[inline]
    pub(super) fn word(&self) -> &'a [u8] {
        if self.token.kind == Kind::Word { self.token.text } else { &[] }
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word.as_bytes();
        if found {
            self.advance();
        }
        found
    }

    /// Takes the current token and then `text`, if that follows exactly. It is quicker than token by token.
    #[inline]
    pub(super) fn eat_with(&mut self, text: &str) -> bool {
        let found = self.lexer.source[self.lexer.next..].starts_with(text.as_bytes());
        if found {
            self.lexer.next += text.len();
            self.advance();
        }
        found
    }

    #[inline]
    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_text(word.as_bytes())) }
    }

    /// Takes a word that `lookup` knows.
    #[inline]
    pub(super) fn keyword<T>(&mut self, what: &str, lookup: impl FnOnce(&[u8]) -> Option<T>) -> Result<T> {
        let found = lookup(self.word()).ok_or_else(|| self.expected(what))?;
        self.advance();
        Ok(found)
    }

    #[inline]
    pub(super) fn take(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    pub(super) fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        Ok(unescape(self.take(Kind::String, "a string")?.text))
    }

    pub(super) fn symbol(&mut self) -> Result<Symbol> {
        let text = self.string()?;
        Ok(self.module.strings.intern(text))
    }

    #[inline]
    pub(super) fn unsigned(&mut self) -> Result<u64> {
        let value = decimal(self.token.text).filter(|_| self.token.kind == Kind::Number);
        let value = value.ok_or_else(|| self.expected("a number from 0 to 2^64 - 1"))?;
        self.advance();
        Ok(value)
    }

    pub(super) fn unsigned_32(&mut self) -> Result<u32> {
        let pos = self.pos();
        u32::try_from(self.unsigned()?).map_err(|_| Error::invalid("the number needs over 32 bits").at(pos))
    }

    /// Reads items with commas between them, up to and including `close`.
    #[inline]
    pub(super) fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if !self.at(close) {
            item(self)?;
            while self.eat(b',') {
                item(self)?;
            }
        }
        self.expect(close)
    }

    pub(super) fn parenthesised<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let value = inner(self)?;
        self.expect(b')')?;
        Ok(value)
    }

    /// Runs `inner` one level deeper in a type, constant or metadata node.
    #[inline]
    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == limits::NESTING {
            return Err(Error::limit("the depth of nesting", limits::NESTING).at(self.pos()));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// Reads `<…>` with `read`, unless `known` has what the same text gave before. Vector types and
    /// constants are much of a typical file, and few of them differ.
    #[inline]
    pub(super) fn angled<T: Copy>(
        &mut self,
        known: impl Fn(&mut Self) -> &mut FxHashMap<&'a [u8], T>,
        is_usable: impl FnOnce(&Self, T) -> bool,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        const LONGEST: usize = 512;
        let (source, start) = (self.lexer.source, self.token.start);
        let Some(len) = memchr::memchr(b'>', &source[start..source.len().min(start + LONGEST)]) else {
            return self.nested(read);
        };
        let (text, mut after) = (&source[start..start + len], Lexer { source, next: start + len + 1 });
        if let Some(value) = known(self).get(text).copied().filter(|&value| is_usable(self, value)) {
            self.lexer = after;
            self.advance();
            return Ok(value);
        }
        let value = self.nested(read)?;
        // The `>` may have been that of something inside, or in a string or comment.
        if after.token().start == self.token.start && memchr::memchr3(b'"', b';', b'/', text).is_none() {
            known(self).insert(text, value);
        }
        Ok(value)
    }

    /// Skips from `open` past the `close` that matches it.
    pub(super) fn skip_brackets(&mut self, open: u8, close: u8) -> Result<()> {
        self.expect(open)?;
        let mut depth = 1usize;
        while depth > 0 {
            if self.token.kind == Kind::End {
                return self.expect(close);
            }
            depth = depth + usize::from(self.at(open)) - usize::from(self.at(close));
            self.advance();
        }
        Ok(())
    }

    /// The token at `pos`, as written, or the start of it.
    fn text_at(&self, pos: Pos) -> &'a BStr {
        let mut lexer = Lexer { source: self.lexer.source, next: pos.offset().unwrap_or_default() };
        let start = lexer.token().start;
        lexer.source[start..lexer.next.min(start + 200)].as_bstr()
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Error {
        let found = match self.token.kind {
            Kind::End => "the end of the file".to_owned(),
            Kind::Invalid if self.token.quoted => "a string that never ends".to_owned(),
            Kind::Punctuation(byte) if !byte.is_ascii_graphic() => format!("the byte {byte:#04x}"),
            _ => format!("`{}`", self.text_at(self.pos())),
        };
        let error = Error::invalid(format_args!("expected {what}, found {found}")).at(self.pos());
        match self.token.kind {
            Kind::Punctuation(0x80..) => {
                error.with_hint("outside comments, what is not ASCII must be in quotes")
            }
            _ => error,
        }
    }

    #[cold]
    fn expected_text(&self, text: &[u8]) -> Error {
        self.expected(&format!("`{}`", text.as_bstr()))
    }

    #[cold]
    pub(super) fn undefined(&self, what: &str, pos: Pos) -> Error {
        Error::invalid(format_args!("the {what} `{}` is not defined", self.text_at(pos))).at(pos)
    }

    #[cold]
    pub(super) fn redefined(&self, pos: Pos) -> Error {
        Error::invalid(format_args!("`{}` is defined twice", self.text_at(pos))).at(pos)
    }

    #[cold]
    pub(super) fn mismatch(&self, actual: Type, written: Type, pos: Pos) -> Error {
        let [actual, written] = [actual, written].map(|ty| print_type(&self.module, ty));
        let text = self.text_at(pos);
        Error::invalid(format_args!("`{text}` has the type `{actual}`, but is used as `{written}`")).at(pos)
    }
}
