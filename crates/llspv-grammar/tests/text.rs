//! The binary and text forms, and the trips between them.

use llspv_grammar::{
    Format, Location, bytes_of, from_spt, from_spvasm, instructions, read_words, to_spt, to_spvasm,
};

const MODULE: &str = r#"; Version: 1.2
OpCapability Kernel
%std = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
OpName %f "quote \" and \\\" and
a line; then a backslash \\"
OpDecorate %f LinkageAttributes "f" Export
%long = OpTypeInt 64 0
%half = OpTypeFloat 16
%float = OpTypeFloat 32
%big = OpConstant %long 0x100000002
%nan = OpConstant %float -0x1.8p+128
%tiny = OpConstant %half 0x1p-24
%tenth = OpConstant %float 0.1
%sum = OpSpecConstantOp %long IAdd %big %big
%f = OpFunction %float Inline|Pure %float
%entry = OpLabel
%sine = OpExtInst %float %std sin %tenth
OpStore %f %sine Volatile|Aligned 4
OpSwitch %big %entry 4294967296 %entry
OpFunctionEnd
"#;

fn module() -> Vec<u32> {
    from_spvasm(MODULE.as_bytes()).unwrap()
}

#[test]
fn assembly_gives_the_words_that_the_specification_defines() {
    let spt = String::from_utf8(to_spt(&module()).unwrap()).unwrap();
    for line in [
        "119734787 66048 0 13 0 ",
        "5 Decorate 2 LinkageAttributes \"f\" Export ",
        "5 Constant 3 6 2 1 ",
        "4 Constant 5 7 4290772992 ",
        "4 Constant 4 8 1 ",
        "4 Constant 5 9 1036831949 ",
        "6 SpecConstantOp 3 10 128 6 6 ",
        "6 ExtInst 5 12 1 sin 9 ",
        "5 Store 2 12 3 4 ",
        "6 Switch 6 11 0 1 11 ",
    ] {
        assert!(spt.lines().any(|written| written == line), "no `{line}` in:\n{spt}");
    }
}

#[test]
fn both_text_forms_read_back_however_they_are_saved() {
    let words = module();
    for text in [to_spvasm(&words).unwrap(), to_spt(&words).unwrap()] {
        let text = String::from_utf8(text).unwrap();
        for saved in
            [text.clone(), text.trim_end().to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))]
        {
            assert_eq!(read_words(saved.as_bytes()).unwrap(), words);
        }
    }
}

#[test]
fn binaries_are_read_in_either_byte_order() {
    let words = module();
    let swapped: Vec<u32> = words.iter().map(|word| word.swap_bytes()).collect();
    assert_eq!(read_words(&bytes_of(&words)).unwrap(), words);
    assert_eq!(read_words(&bytes_of(&swapped)).unwrap(), words);
}

#[test]
fn llvm_text_is_not_taken_for_assembly() {
    assert_eq!(Format::detect(b"; comment\n%pair = type { i32, i32 }"), None);
}

#[test]
fn errors_say_where() {
    let error = from_spvasm(b"OpCapability Kernel\nOpCapability Colonel").unwrap_err();
    assert_eq!(error.to_string(), "byte 33: expected Capability, found `Colonel`");
    assert_eq!(from_spt(b"119734787 65536 0 1 0\n2 Capacity 1").unwrap_err().location, Location::Byte(24));
    let error = instructions(&module()[..9]).find_map(Result::err).unwrap();
    assert_eq!(error.to_string(), "word 7: the module ends inside OpExtInstImport");
}

#[test]
fn whatever_damaged_words_are_written_as_reads_back() {
    let words = module();
    for index in 5..words.len() {
        for damage in [1, 0x80, 0x1_0000, 0x8000_0000] {
            let mut damaged = words.clone();
            damaged[index] ^= damage;
            if let Ok(text) = to_spvasm(&damaged) {
                assert_eq!(from_spvasm(&text).unwrap().len(), words.len());
            }
        }
    }
}
