//! What the tests share. Each uses only a part.
#![allow(dead_code)]

use llspv_ir::{Module, Result};
use llspv_llvm::{Release, is_bitcode, read_bitcode, read_text, write_bitcode, write_text};

pub const OPAQUE: &str = include_str!("../samples/opaque.ll");
pub const TYPED: &str = include_str!("../samples/typed.ll");
pub const DEBUG: &str = include_str!("../samples/debug.ll");
pub const BY_RELEASE: &str = include_str!("../samples/by_release.ll");
pub const SAMPLES: [(&str, &str); 4] =
    [("opaque", OPAQUE), ("typed", TYPED), ("debug", DEBUG), ("by_release", BY_RELEASE)];

/// `fixtures/scale.cl`, as each release of clang compiled it.
pub const FIXTURES: [(u32, &[u8]); 7] = [
    (5, include_bytes!("../fixtures/scale-5.bc")),
    (9, include_bytes!("../fixtures/scale-9.bc")),
    (14, include_bytes!("../fixtures/scale-14.bc")),
    (15, include_bytes!("../fixtures/scale-15.bc")),
    (19, include_bytes!("../fixtures/scale-19.bc")),
    (22, include_bytes!("../fixtures/scale-22.bc")),
    (23, include_bytes!("../fixtures/scale-23.bc")),
];

/// Reads and verifies either format.
pub fn read(input: impl AsRef<[u8]>) -> Result<Module> {
    let input = input.as_ref();
    let mut module = if is_bitcode(input) { read_bitcode(input) } else { read_text(input) }?;
    llspv_ir::verify(&mut module).map(|()| module)
}

/// Reads a module, and types its pointers if the release needs that.
pub fn read_for(input: impl AsRef<[u8]>, release: u32) -> Result<Module> {
    let mut module = read(input)?;
    if Release(release).has_typed_pointers() {
        llspv_ir::pointees::assign(&mut module)?;
    }
    Ok(module)
}

pub fn print(module: Module, release: u32) -> String {
    String::from_utf8(write_text(module, Release(release)).unwrap()).unwrap()
}

#[track_caller]
pub fn text(input: impl AsRef<[u8]>, release: u32) -> String {
    print(read_for(input, release).unwrap(), release)
}

#[track_caller]
pub fn bitcode(input: impl AsRef<[u8]>, release: u32) -> Vec<u8> {
    write_bitcode(read_for(input, release).unwrap(), Release(release)).unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[track_caller]
pub fn assert_same_lines(actual: &str, expected: &str) {
    actual.lines().zip(expected.lines()).for_each(|(actual, expected)| assert_eq!(actual, expected));
    assert_eq!(actual.lines().count(), expected.lines().count());
}
