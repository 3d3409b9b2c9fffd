//! The program binaries that the layer gives out.
//!
//! ```text
//! llspv-layer VERSION CHECKSUM      in decimal; the checksum is the CRC-32 of all that follows the line
//! executable                        or `object`, or `library`
//! -g -cl-fast-relaxed-math          the options that it was made with
//! {"version":1,…}                   the record of added kernels
//! …                                 the driver's binary for an executable, and otherwise SPIR-V
//! ```

use llspv::emulation::record::Record;
use opencl_sys::*;

use super::options::Options;

const MAGIC: &str = "llspv-layer ";
const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Object,
    Library,
    Executable,
}

impl Kind {
    const ALL: [Self; 3] = [Self::Object, Self::Library, Self::Executable];

    fn name(self) -> &'static str {
        match self {
            Self::Object => "object",
            Self::Library => "library",
            Self::Executable => "executable",
        }
    }

    pub fn binary_type(self) -> cl_program_binary_type {
        match self {
            Self::Object => CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
            Self::Library => CL_PROGRAM_BINARY_TYPE_LIBRARY,
            Self::Executable => CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Binary {
    pub kind: Kind,
    pub options: Options,
    pub record: Record,
    pub code: Vec<u8>,
}

pub fn is_ours(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC.as_bytes())
}

fn line<'a>(bytes: &mut &'a [u8]) -> Option<&'a str> {
    let line = bytes.split_off(..=bytes.iter().position(|&byte| byte == b'\n')?)?;
    str::from_utf8(line).ok().map(str::trim_end)
}

impl Binary {
    /// An executable to which nothing was added is the driver's own binary, which works without the layer too.
    pub fn encode(&self) -> Vec<u8> {
        if self.kind == Kind::Executable && self.record.kernels.is_empty() {
            return self.code.clone();
        }
        let lines = format!("{}\n{}\n{}\n", self.kind.name(), self.options, self.record.to_json());
        let rest = [lines.as_bytes(), &self.code].concat();
        [format!("{MAGIC}{VERSION} {}\n", crc32fast::hash(&rest)).as_bytes(), &rest].concat()
    }

    pub fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        if !is_ours(bytes) {
            let (options, record) = Default::default();
            return Ok(Self { kind: Kind::Executable, options, record, code: bytes.to_vec() });
        }
        let damaged = || "it is damaged".to_owned();
        let first = line(&mut bytes).and_then(|line| line[MAGIC.len().min(line.len())..].split_once(' '));
        let (version, checksum) = first.ok_or_else(damaged)?;
        match version.parse() {
            Ok(VERSION) if checksum.parse() == Ok(crc32fast::hash(bytes)) => {}
            Ok(later) if later > VERSION => {
                return Err(format!(
                    "it has version {later}, and this release of llspv reads up to {VERSION}"
                ));
            }
            _ => return Err(damaged()),
        }
        let [Some(kind), Some(options), Some(record)] = [(); 3].map(|()| line(&mut bytes)) else {
            return Err(damaged());
        };
        Ok(Self {
            kind: Kind::ALL.into_iter().find(|it| it.name() == kind).ok_or_else(damaged)?,
            options: options.into(),
            record: Record::from_json(record.as_bytes()).map_err(|error| error.to_string())?,
            code: bytes.to_vec(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Programs store their binaries, so these bytes must be read for ever.
    const VERSION_1: &[u8] =
        b"llspv-layer 1 3916222652\nobject\n-g -w\n{\"version\":1,\"variable-bytes\":0,\"kernels\":[]}\n\x03\n\xff";

    #[test]
    fn version_1_is_read_and_written() {
        let binary = Binary::decode(VERSION_1).unwrap();
        assert_eq!((binary.kind, &binary.code[..]), (Kind::Object, &b"\x03\n\xff"[..]));
        assert_eq!(binary.options, "-g -w".into());
        assert_eq!(binary.encode(), VERSION_1);
    }

    #[test]
    fn any_damage_is_found() {
        for index in MAGIC.len()..VERSION_1.len() {
            let mut changed = VERSION_1.to_vec();
            changed[index] ^= 4;
            assert!(
                Binary::decode(&changed).is_err() && Binary::decode(&VERSION_1[..index]).is_err(),
                "{index}"
            );
        }
    }

    #[test]
    fn a_later_version_is_named() {
        assert!(Binary::decode(b"llspv-layer 2 anything\n").unwrap_err().contains("version 2"));
    }
}
