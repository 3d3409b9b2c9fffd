//! What a path leads to.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::is_standard;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub enum Place {
    /// `-`
    Standard,
    /// A copy of an inherited descriptor, as in `/dev/stdout` and `/dev/fd/3`. It shares the caller's file position,
    /// which opening the path again would not.
    Descriptor(File),
    /// A pipe, a device, or another process's descriptor.
    Stream,
    /// A regular file, which need not exist yet, by a path that is no symbolic link.
    File(PathBuf),
}

impl Place {
    pub fn of(path: &Path) -> io::Result<Self> {
        if is_standard(path) {
            return Ok(Self::Standard);
        }
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let Ok(target) = fs::read_link(&path) else {
                let is_special = fs::metadata(&path).is_ok_and(|found| !found.is_file());
                return Ok(if is_special { Self::Stream } else { Self::File(path) });
            };
            let folder = fs::canonicalize(Path::new(".").join(&path).with_file_name(""))?;
            // Such a link leads to an open file, whatever has become of the name that it shows.
            #[cfg(unix)]
            if folder.starts_with("/proc") {
                return Self::of_open_file(&folder, &path);
            }
            path = folder.join(target);
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }

    #[cfg(unix)]
    fn of_open_file(folder: &Path, link: &Path) -> io::Result<Self> {
        let number = link.file_name().and_then(|name| name.to_str()?.parse::<std::os::fd::RawFd>().ok());
        match number {
            Some(number) if folder.starts_with(fs::canonicalize("/proc/self")?) => {
                let copy = filedescriptor::FileDescriptor::dup(&number).and_then(|copy| copy.as_file());
                copy.map(Self::Descriptor).map_err(io::Error::other)
            }
            _ => Ok(Self::Stream),
        }
    }
}

/// What all the names of one regular file have in common.
#[derive(PartialEq, Eq, Hash)]
pub struct Identity(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] PathBuf);

impl Identity {
    pub fn of(path: &Path) -> Option<Self> {
        let found = fs::metadata(path).ok().filter(|found| found.is_file() && !is_standard(path))?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            Some(Self((found.dev(), found.ino())))
        }
        #[cfg(not(unix))]
        fs::canonicalize(path).ok().map(Self)
    }
}
