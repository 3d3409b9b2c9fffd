//! Splits text into tokens. It never fails: what is no token is [`Kind::Invalid`], for the parser to report.

use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Kind {
    /// A keyword, a type such as `i32`, or `...`.
    Word,
    /// Any word that starts with a digit or a sign.
    Number,
    String,
    /// `name:`
    Label,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `$name`
    Comdat,
    /// `!name` or `!3`
    Metadata,
    /// `#3` or `#dbg_value`
    Hash,
    Punctuation(u8),
    Invalid,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub quoted: bool,
    pub start: usize,
    /// Without any sigil, quotes or colon, and with its escapes.
    pub text: &'a [u8],
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    pub source: &'a [u8],
    pub next: usize,
}

const IS_NAME_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128u8 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

/// The kind of token that each byte most often starts, where that is quick to read.
const COMMON_KINDS: [Kind; 256] = {
    let mut table = [Kind::Invalid; 256];
    let mut byte = 0;
    while byte < 128u8 {
        table[byte as usize] = match byte {
            b'a'..=b'z' => Kind::Word,
            b'0'..=b'9' | b'-' => Kind::Number,
            b'%' => Kind::Local,
            b'@' => Kind::Global,
            b'#' => Kind::Hash,
            b',' | b'=' | b'*' | b'(' | b')' | b'<' | b'>' | b'[' | b']' | b'{' | b'}' => {
                Kind::Punctuation(byte)
            }
            _ => Kind::Invalid,
        };
        byte += 1;
    }
    table
};

#[inline]
pub(super) fn is_name_byte(byte: u8) -> bool {
    IS_NAME_BYTE[usize::from(byte)]
}

impl<'a> Lexer<'a> {
    pub(super) fn token(&mut self) -> Token<'a> {
        let mut token = Token { kind: Kind::End, quoted: false, start: 0, text: &[] };
        self.read(&mut token);
        token
    }

    /// Reads the next token into `token`. The commonest kinds take no call and no copy.
    #[inline(always)]
    pub(super) fn read(&mut self, token: &mut Token<'a>) {
        let source = self.source;
        let mut start = self.next;
        let first = loop {
            match source.get(start) {
                Some(b' ' | b'\n') => start += 1,
                first => break first.copied().unwrap_or(0),
            }
        };
        let name_end = |mut end: usize| {
            while source.get(end).is_some_and(|&byte| is_name_byte(byte)) {
                end += 1;
            }
            end
        };
        let (kind, from, end) = match COMMON_KINDS[usize::from(first)] {
            Kind::Invalid => return self.read_rare(start, token),
            kind @ (Kind::Word | Kind::Number) => (kind, start, name_end(start + 1)),
            kind @ (Kind::Local | Kind::Global | Kind::Hash) => (kind, start + 1, name_end(start + 1)),
            kind => {
                (self.next, *token) = (start + 1, Token { kind, quoted: false, start, text: &[] });
                return;
            }
        };
        if matches!(source.get(end), Some(b':' | b'+')) || from == end {
            return self.read_rare(start, token);
        }
        (self.next, *token) = (end, Token { kind, quoted: false, start, text: &source[from..end] });
    }

    #[inline(never)]
    fn read_rare(&mut self, start: usize, token: &mut Token<'a>) {
        self.next = start;
        *token = self.any_token();
    }

    #[inline(always)]
    fn any_token(&mut self) -> Token<'a> {
        let first = self.skip_blanks();
        let start = self.next;
        let token = |kind, text| Token { kind, quoted: false, start, text };
        let Some(first) = first else { return token(Kind::End, &[]) };
        self.next += 1;
        match first {
            b'%' => self.name(Kind::Local, start),
            b'@' => self.name(Kind::Global, start),
            b'$' => self.name(Kind::Comdat, start),
            b'#' => self.name(Kind::Hash, start),
            b'!' => match self.run(start + 1, |byte| is_name_byte(byte) || byte == b'\\') {
                [] => token(Kind::Punctuation(b'!'), &[]),
                name => token(Kind::Metadata, name),
            },
            b'"' => {
                let string = self.string(Kind::String, start);
                if self.eat(b':') { Token { kind: Kind::Label, ..string } } else { string }
            }
            b'0'..=b'9' | b'-' | b'+' => {
                let text = self.run(start, |byte| is_name_byte(byte) || byte == b'+');
                token(if self.eat(b':') { Kind::Label } else { Kind::Number }, text)
            }
            _ if is_name_byte(first) => {
                let text = self.run(start, is_name_byte);
                token(if self.eat(b':') { Kind::Label } else { Kind::Word }, text)
            }
            _ => token(Kind::Punctuation(first), &[]),
        }
    }

    /// Moves to the first byte of the next token, and returns it.
    #[inline]
    fn skip_blanks(&mut self) -> Option<u8> {
        loop {
            match *self.source.get(self.next)? {
                b' ' | b'\n' | b'\t' | b'\r' => self.next += 1,
                b';' => self.skip_line(),
                b'/' if self.source.get(self.next + 1) == Some(&b'*') => {
                    let Some(len) = memchr::memmem::find(&self.source[self.next + 2..], b"*/") else {
                        return Some(b'/');
                    };
                    self.next += len + 4;
                }
                first => return Some(first),
            }
        }
    }

    fn skip_line(&mut self) {
        let rest = &self.source[self.next..];
        self.next += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.source.get(self.next) == Some(&byte);
        self.next += usize::from(found);
        found
    }

    /// Moves past the bytes that `belong`, and returns everything from `start` to there.
    #[inline]
    fn run(&mut self, start: usize, belong: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.source[self.next..];
        self.next += rest.iter().position(|&byte| !belong(byte)).unwrap_or(rest.len());
        &self.source[start..self.next]
    }

    #[inline]
    fn name(&mut self, kind: Kind, start: usize) -> Token<'a> {
        match self.run(start + 1, is_name_byte) {
            [] if self.eat(b'"') => self.string(kind, start),
            [] => Token { kind: Kind::Invalid, quoted: false, start, text: &[] },
            text => Token { kind, quoted: false, start, text },
        }
    }

    fn string(&mut self, kind: Kind, start: usize) -> Token<'a> {
        let rest = &self.source[self.next..];
        let Some(len) = memchr::memchr(b'"', rest) else {
            self.next = self.source.len();
            return Token { kind: Kind::Invalid, quoted: true, start, text: &[] };
        };
        self.next += len + 1;
        Token { kind, quoted: true, start, text: &rest[..len] }
    }
}

/// Replaces each `\\` and `\4A`. Any other backslash stands for itself.
pub(super) fn unescape(mut text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\\') {
        return Cow::Borrowed(text);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = Vec::with_capacity(text.len());
    loop {
        let (byte, len) = match *text {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((b'\\', 1), |(high, low)| ((high * 16 + low) as u8, 3))
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        text = &text[len..];
    }
}

/// The value of a run of decimal digits.
#[inline]
pub(super) fn decimal(digits: &[u8]) -> Option<u64> {
    let digit = |byte: &u8| Some(u64::from(byte.wrapping_sub(b'0'))).filter(|&digit| digit < 10);
    match digits.len() {
        0 => None,
        1..=19 => digits.iter().try_fold(0, |value, byte| Some(value * 10 + digit(byte)?)),
        _ => digits.iter().try_fold(0u64, |value, byte| value.checked_mul(10)?.checked_add(digit(byte)?)),
    }
}
