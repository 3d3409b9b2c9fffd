//! Splits either text form into words and quoted strings, skipping blanks and `;` comments.

use crate::Error;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// The bytes as written, with a string's quotes.
    pub bytes: &'a [u8],
    pub offset: usize,
    pub starts_line: bool,
}

impl<'a> Token<'a> {
    /// Empty if the token is not UTF-8, which no keyword or number is.
    pub fn text(&self) -> &'a str {
        str::from_utf8(self.bytes).unwrap_or_default()
    }

    pub fn is_string(&self) -> bool {
        self.bytes.starts_with(b"\"")
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at_byte(self.offset, message)
    }

    pub fn expected(&self, what: &str) -> Error {
        let found: String = String::from_utf8_lossy(self.bytes).chars().take(60).collect();
        self.error(format!("expected {what}, found `{}`", found.escape_debug()))
    }
}

#[derive(Clone)]
pub struct Lexer<'a> {
    source: &'a [u8],
    offset: usize,
    at_line_start: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        let byte_order_mark = "\u{feff}".as_bytes();
        let offset = if source.starts_with(byte_order_mark) { byte_order_mark.len() } else { 0 };
        Self { source, offset, at_line_start: true }
    }

    pub fn peek(&self) -> Option<Token<'a>> {
        self.clone().next()
    }

    /// The next token if it is on the current line.
    pub fn next_in_line(&mut self) -> Option<Token<'a>> {
        self.peek().filter(|token| !token.starts_line).and_then(|_| self.next())
    }

    /// What is between a string's quotes, with its escapes, and with the line ends of a CRLF file undone.
    pub fn quoted(&self, token: Token<'a>) -> Result<Vec<u8>, Error> {
        let inner = match token.bytes {
            [b'"', inner @ .., b'"'] if string_length(token.bytes).is_some() => inner,
            [b'"', ..] => return Err(token.error("this string has no closing quote")),
            _ => return Err(token.expected("a string")),
        };
        if inner.contains(&0) {
            return Err(token.error("a string cannot hold a zero byte"));
        }
        let is_crlf = || {
            self.source.ends_with(b"\r\n")
                || self.source[token.offset + token.bytes.len()..].starts_with(b"\r\n")
        };
        let is_line_end = |index: usize| inner[index..].starts_with(b"\r\n") && is_crlf();
        Ok((0..inner.len()).filter(|&index| !is_line_end(index)).map(|index| inner[index]).collect())
    }
}

/// The length of the string that opens `bytes`, with both quotes.
fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut index = 1;
    loop {
        match bytes.get(index)? {
            b'"' => return Some(index + 1),
            b'\\' => index += 2,
            _ => index += 1,
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let rest = &self.source[self.offset..];
            let until = |end: fn(&u8) -> bool| rest.iter().position(end).unwrap_or(rest.len());
            let length = match *rest.first()? {
                b';' => {
                    self.offset += until(|&byte| byte == b'\n');
                    continue;
                }
                byte if byte.is_ascii_whitespace() => {
                    self.at_line_start |= byte == b'\n';
                    self.offset += 1;
                    continue;
                }
                b'"' => string_length(rest).unwrap_or(rest.len()),
                _ => until(|byte| byte.is_ascii_whitespace() || *byte == b';'),
            };
            let starts_line = std::mem::take(&mut self.at_line_start);
            let token = Token { bytes: &rest[..length], offset: self.offset, starts_line };
            self.offset += length;
            return Some(token);
        }
    }
}
