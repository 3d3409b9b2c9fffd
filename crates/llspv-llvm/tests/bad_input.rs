//! Input that is wrong gets an error that says so, at the right place. None causes a panic.

mod common;

use bstr::ByteSlice;
use common::*;
use fastrand::Rng;
use llspv_ir::{ErrorKind, limits};
use llspv_llvm::{
    Release, is_bitcode, print_block, print_instruction, read_bitcode, read_text, write_bitcode, write_text,
};

#[test]
fn two_symbols_of_one_name_in_bitcode_are_refused() {
    let sound = bitcode("@first = global i32 0\ndeclare void @other()", 22);
    let error = read_bitcode(&sound.replace("other", "first")).err().unwrap();
    assert_has(error.message(), &["two symbols are named \"first\""]);
}

/// `¦` marks where the error must be.
#[test]
fn errors_in_text_name_the_fault_and_its_place() {
    use ErrorKind::*;
    let in_body = |code| format!("define void @f(ptr %p, i32 %n) {{\n{code}\nret void\n}}");
    for (marked, kind, message) in [
        (in_body("%x = add i64 ¦%n, 1"), Invalid, "`%n` has the type `i32`, but is used as `i64`"),
        (in_body("%x = add i64 ¦%y, 1 %y = add i32 1, 1"), Invalid, "`%y` has the type `i32`"),
        (in_body("%x = add i32 ¦%nope, 1"), Invalid, "the value `%nope` is not defined"),
        (in_body("%x = add i32 ¦%4000000000, 1"), Invalid, "is not defined"),
        (in_body("¦%n = add i32 1, 1"), Invalid, "`%n` is defined twice"),
        (in_body("%x = ¦frob i32 1"), Invalid, "expected an instruction, found `frob`"),
        (in_body("%x = fadd float 1.0, ¦two"), Invalid, "expected a value of type `float`"),
        (in_body("store i32 0, ptr %p, align ¦3"), Invalid, "not a power of two"),
        (in_body("¦%x = va_arg ptr %p, i32"), Unsupported, "`va_arg`"),
        (in_body("¦cleanupret from none unwind to caller"), Unsupported, "`cleanupret`"),
        (in_body("store ptr ¦blockaddress(@f, %0), ptr %p"), Unsupported, "`blockaddress`"),
        ("@g = global ¦<vscale x 2 x i8> undef".into(), Unsupported, "scalable vector"),
        ("@g = ¦ifunc void (), ptr @r".into(), Unsupported, "`ifunc`"),
        ("@g = global ptr ¦@h".into(), Invalid, "the global `@h` is not defined"),
        ("@g = global ptr addrspace(1) ¦@h\n@h = global i8 0".into(), Invalid, "`@h` has the type `ptr`"),
        ("@g = external global ¦%T".into(), Invalid, "the type `%T` is not defined"),
        ("@g = global [2 x i8] ¦[i8 1]".into(), Invalid, "1 elements do not make a `[2 x i8]`"),
        ("@g = global [1 x i8] c¦\"a".into(), Invalid, "a string that never ends"),
        ("!a = !{¦!7}".into(), Invalid, "the metadata node `!7` is not defined"),
        (format!("@g = global ¦i{} 0", limits::INTEGER_WIDTH + 1), Limit, "the width of an integer type"),
        (
            format!("@g = global ¦<{} x i8> undef", limits::VECTOR_LENGTH + 1),
            Limit,
            "the length of a vector type",
        ),
    ] {
        let error = read_text(marked.replace('¦', "").as_bytes()).err().expect(&marked);
        assert_has(error.message(), &[message]);
        assert_eq!((error.kind(), error.pos().offset()), (kind, marked.find('¦')), "{marked}");
    }
}

#[test]
fn nesting_is_limited() {
    let shapes = [("@g = external global ", "[1 x ", "i8", "]"), ("!0 = ", "!{", "", "}")];
    for (start, open, middle, close) in shapes {
        let nested = |depth| format!("{start}{}{middle}{}", open.repeat(depth), close.repeat(depth));
        assert!(read_text(nested(limits::NESTING).as_bytes()).is_ok());
        assert_eq!(read_text(nested(limits::NESTING + 1).as_bytes()).err().unwrap().kind(), ErrorKind::Limit);
    }
}

#[test]
fn ordinary_mistakes_are_named() {
    let utf_16: Vec<u8> = TYPED.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (_, whole) = FIXTURES[0];
    for (input, message) in [
        (&b""[..], "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (include_bytes!("fixtures/scale.cl"), "OpenCL C source"),
        (&utf_16, "UTF-16"),
        (&[b"\xff\xfe", &utf_16[..]].concat(), "UTF-16"),
        (&whole[..whole.len() / 2], "cut short"),
    ] {
        assert_has(read(input).err().unwrap().message(), &[message]);
    }
}

#[test]
fn files_as_people_save_them_read_the_same() {
    for (_, sample) in SAMPLES {
        let commented =
            sample.as_bytes().split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b" ; \xff\"\0 >\n"[..]);
        let saved = [
            sample.replace('\n', "\r\n"),
            sample.replace('\n', "\r"),
            format!("\u{feff}{}", sample.trim_end()),
        ];
        for variant in
            saved.map(String::into_bytes).into_iter().chain([commented, sample.replace(", ", "\t,").into()])
        {
            assert_same_lines(&text(variant, 19), &text(sample, 19));
        }
    }
}

/// Takes input as far as it goes, and says whether that was all the way.
fn survives(input: &[u8], release: u32) -> bool {
    let Ok(module) = (if is_bitcode(input) { read_bitcode(input) } else { read_text(input) }) else {
        return false;
    };
    let is_faulty = read(input).is_err();
    for (id, body) in module.bodies().filter(|_| is_faulty) {
        assert!(body.insts().all(|inst| !print_instruction(&module, id, inst).is_empty()));
        assert!(body.layout.iter().all(|&block| print_block(&module, id, block).starts_with('%')));
    }
    [write_text, write_bitcode]
        .iter()
        .all(|write| read_for(input, release).and_then(|module| write(module, Release(release))).is_ok())
}

/// `LLSPV_MUTATIONS` sets how many to try on each input.
#[test]
fn damage_never_causes_a_panic() {
    let rounds = std::env::var("LLSPV_MUTATIONS").map_or(120, |count| count.parse().unwrap());
    let samples = SAMPLES.iter().flat_map(|(_, sample)| [sample.as_bytes().to_vec(), bitcode(sample, 19)]);
    let mut survivors = 0;
    for (seed, whole) in (0..).zip(samples.chain(FIXTURES.map(|(_, bytes)| bytes.to_vec()))) {
        let mut rng = Rng::with_seed(seed);
        for _ in 0..rounds {
            let mut damaged = whole.clone();
            let (at, other) = (rng.usize(..whole.len()), rng.usize(..whole.len()));
            match rng.u32(..8) {
                0 => damaged.truncate(at),
                1 => damaged[at] = rng.u8(..),
                2 => damaged[at] = whole[other],
                3 => drop(damaged.splice(
                    at..whole.len().min(at + rng.usize(..12)),
                    whole[other..].iter().copied().take(rng.usize(..12)),
                )),
                _ => damaged[at] ^= 1 << rng.u32(..8),
            }
            survivors += u32::from(survives(&damaged, rng.u32(14..=23)));
        }
    }
    assert!(survivors > rounds, "too few mutations reached the writers");
}
