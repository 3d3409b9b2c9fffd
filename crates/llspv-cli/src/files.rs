//! Reads inputs, and writes outputs whole or not at all.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use llspv::Output;

/// Whether the path is `-`, for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn is_large(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.len() >= LARGE_BYTES)
}

/// Translating so much takes several MiB of memory.
const LARGE_BYTES: u64 = 768 << 10;

/// From this size on, to map a file is quicker than to read it.
const MAPPED_BYTES: u64 = 256 << 10;

/// Reads no more than it takes to know that the input is too large.
pub fn read(path: &Path) -> io::Result<Box<dyn AsRef<[u8]>>> {
    let most = llspv::MAX_INPUT_BYTES as u64;
    let too_large = || io::Error::other(format!("the size of the input is over the limit of {most} bytes"));
    let (source, size): (Box<dyn Read>, u64) = if is_standard(path) {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        if size > most {
            return Err(too_large());
        }
        // SAFETY: like a compiler, the program takes it that nobody changes its input while it runs.
        #[allow(
            unsafe_code,
            reason = "to copy 26 MB of SPIR-V takes 20 ms of the 370 that it takes to translate"
        )]
        if let Some(Ok(mapped)) =
            (size >= MAPPED_BYTES).then(|| unsafe { memmap2::MmapOptions::new().populate().map(&file) })
        {
            return Ok(Box::new(mapped));
        }
        (Box::new(file), size)
    };
    let mut bytes = Vec::with_capacity(size as usize);
    if source.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        Err(too_large())
    } else {
        Ok(Box::new(bytes))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Text,
    Binary,
}

pub fn write(path: &Path, output: &Output, content: Content) -> io::Result<()> {
    if is_standard(path) {
        return stream(io::stdout().lock(), output, content);
    }
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return stream(File::options().write(true).open(path)?, output, content);
    }
    let path = through_links(path)?;
    let draft = tempfile::Builder::new()
        .prefix(".llspv")
        .make_in(path.parent().unwrap_or(&path), |draft| File::create_new(draft))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    // Without its blocks in place, ext4 makes the renaming wait while it finds them. A refusal does no harm.
    #[cfg(target_os = "linux")]
    let _ =
        rustix::fs::fallocate(draft.as_file(), rustix::fs::FallocateFlags::empty(), 0, output.size() as u64);
    pour(output, draft.as_file())?;
    draft.persist(&path).map(drop).map_err(|failure| failure.error)
}

/// Writes to what cannot be replaced: a pipe, a device or a terminal.
fn stream(sink: impl Write + IsTerminal, output: &Output, content: Content) -> io::Result<()> {
    if content == Content::Binary && sink.is_terminal() {
        return Err(io::Error::other(
            "it is a terminal, and the output is binary; name a file with -o, or pass -S for text",
        ));
    }
    match pour(output, sink) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn pour(output: &Output, sink: impl Write) -> io::Result<()> {
    let mut sink = Even { sink, held: Vec::with_capacity(output.size().min(WRITTEN_BYTES)) };
    output.write_to(&mut sink).and_then(|()| sink.flush())
}

/// A larger write makes Linux take larger pages for its cache, which in a virtual machine are often far slower to get.
/// A write that ends inside a page is slower too.
const WRITTEN_BYTES: usize = 64 << 10;

/// Writes just [`WRITTEN_BYTES`] at a time.
struct Even<W> {
    sink: W,
    held: Vec<u8>,
}

impl<W: Write> Write for Even<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.held.len() == WRITTEN_BYTES {
            self.flush()?;
        }
        self.held.write(&bytes[..bytes.len().min(WRITTEN_BYTES - self.held.len())])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.write_all(self.held.drain(..).as_slice()).and_then(|()| self.sink.flush())
    }
}

/// The file that a symbolic link leads to, which need not exist yet.
fn through_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
