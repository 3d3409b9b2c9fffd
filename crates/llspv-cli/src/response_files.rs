//! `@FILE` stands for the words in that file, as with LLVM's tools.

use std::ffi::OsString;
use std::fs::File;
use std::io::{ErrorKind, Read};

/// Of all the files of one command line together. This also ends files that name each other.
const MAX_BYTES: u64 = 16 << 20;
const MAX_FILES: usize = 1000;

/// A word that names no file stays as it is: it may be an input's name.
pub fn expand(words: &[OsString]) -> Result<Vec<OsString>, String> {
    let (mut expanded, mut pending) = (Vec::new(), Vec::from_iter(words.iter().rev().cloned()));
    let (mut bytes_left, mut files) = (MAX_BYTES, 0);
    while let Some(word) = pending.pop() {
        let path = word.to_str().and_then(|word| word.strip_prefix('@')).filter(|_| !expanded.is_empty());
        let opened = path.map(|path| (path, File::open(path)));
        let Some((path, file)) =
            opened.filter(|(_, file)| !file.as_ref().is_err_and(|it| it.kind() == ErrorKind::NotFound))
        else {
            expanded.push(word);
            continue;
        };
        let mut text = String::new();
        let size = file.and_then(|file| file.take(bytes_left + 1).read_to_string(&mut text));
        let size = size.map_err(|error| format!("cannot read the response file {path:?}: {error}"))?;
        files += 1;
        bytes_left = (bytes_left.checked_sub(size as u64).filter(|_| files <= MAX_FILES))
            .ok_or_else(|| format!("response files may be {MAX_FILES} in number and {MAX_BYTES} bytes in all, and {path:?} passes that; does it name itself?"))?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let inner = shlex::split(&text)
            .ok_or_else(|| format!("a quotation in the response file {path:?} does not end"))?;
        pending.extend(inner.into_iter().rev().map(OsString::from));
    }
    Ok(expanded)
}
