//! Reads inputs, and writes outputs whole or not at all.

mod place;
mod signals;

use std::collections::HashMap;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use llspv::Output;

use place::{Identity, Place};
pub use signals::delay_signals_while_writing;

/// Whether the path is `-`, for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether the path stands for something already open, as `-` and `/dev/stdin` do, and so is no name to reuse.
pub fn is_nameless(path: &Path) -> bool {
    matches!(Place::of(path), Ok(Place::Standard | Place::Descriptor(_)))
}

/// Reads no more than it takes to know that the input is too large.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let most = llspv::MAX_INPUT_BYTES as u64;
    let too_large = || io::Error::other(format!("the size of the input is over the limit of {most} bytes"));
    let (source, size): (Box<dyn Read>, u64) = if is_standard(path) {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        (Box::new(file), size)
    };
    if size > most {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    if source.take(most + 1).read_to_end(&mut bytes)? as u64 > most { Err(too_large()) } else { Ok(bytes) }
}

/// Inputs that no output may replace, under any of their names.
#[derive(Default)]
pub struct Protected<'a>(HashMap<Identity, &'a Path>);

impl<'a> Protected<'a> {
    pub fn new(inputs: &'a [PathBuf]) -> Self {
        Self(inputs.iter().filter_map(|input| Some((Identity::of(input)?, input.as_path()))).collect())
    }

    /// The input that `output` is.
    pub fn find(&self, output: &Path) -> Option<&'a Path> {
        self.0.get(&Identity::of(output)?).copied()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Text,
    Binary,
}

pub fn write(path: &Path, output: &Output, content: Content) -> io::Result<()> {
    match Place::of(path)? {
        Place::Standard => stream(io::stdout().lock(), output, content),
        Place::Descriptor(file) => stream(file, output, content),
        Place::Stream => stream(File::options().append(true).open(path)?, output, content),
        Place::File(path) => signals::uninterrupted(|| write_file(&path, output)),
    }
}

/// Writes to what cannot be replaced: a pipe, a device, a terminal or a file that the caller holds open.
fn stream(sink: impl Write + IsTerminal, output: &Output, content: Content) -> io::Result<()> {
    if content == Content::Binary && sink.is_terminal() {
        return Err(io::Error::other(
            "it is a terminal, and the output is binary; name a file with -o, or pass -S for text",
        ));
    }
    match write_all(output, sink) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn write_file(path: &Path, output: &Output) -> io::Result<()> {
    let old_permissions = fs::metadata(path).ok().map(|old| old.permissions());
    let exists = old_permissions.is_some();
    // The folder is read-only or sticky, or the file is a mount point.
    let cannot_replace =
        [ErrorKind::PermissionDenied, ErrorKind::ReadOnlyFilesystem, ErrorKind::ResourceBusy];
    match replace(path, output, old_permissions) {
        Err(error) if exists && cannot_replace.contains(&error.kind()) => overwrite(path, output),
        result => result,
    }
}

/// Writes a draft beside the file, and renames it.
fn replace(path: &Path, output: &Output, permissions: Option<Permissions>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let draft = tempfile::Builder::new().prefix(".llspv").make_in(folder, |draft| File::create_new(draft))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    write_all(output, draft.as_file())?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Writes the file in place. It grows to its new size first, so that a full disk leaves the old contents.
fn overwrite(path: &Path, output: &Output) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    let (old_size, size) = (file.seek(SeekFrom::End(0))?, output.size() as u64);
    if let Err(error) = io::copy(&mut io::repeat(0).take(size.saturating_sub(old_size)), &mut file) {
        return file.set_len(old_size).and(Err(error));
    }
    file.rewind()?;
    write_all(output, &file)?;
    file.set_len(size)
}

fn write_all(output: &Output, sink: impl Write) -> io::Result<()> {
    // The output comes a function at a time, and most functions are too small to be worth a system call.
    let mut sink = BufWriter::with_capacity(1 << 17, sink);
    output.write_to(&mut sink).and_then(|()| sink.flush())
}
