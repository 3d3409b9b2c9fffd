//! Bitcode that no compiler at hand writes, built record by record.

mod common;

use common::*;

/// A record with its code first, a block with its id, or an abbreviation of so many literals.
enum Entry {
    Abbreviation(u64),
    Record(Vec<u64>),
    Block(u64, Vec<Entry>),
}

fn record(numbers: &[u64]) -> Entry {
    named(numbers, "")
}

fn named(numbers: &[u64], text: &str) -> Entry {
    Entry::Record(numbers.iter().copied().chain(text.bytes().map(u64::from)).collect())
}

#[derive(Default)]
struct Bits(Vec<bool>);

impl Bits {
    fn fixed(&mut self, value: u64, width: u32) {
        self.0.extend((0..width).map(|bit| value >> bit & 1 == 1));
    }

    fn variable(&mut self, value: u64, width: u32) {
        let rest = value >> (width - 1);
        self.fixed(value, width - 1);
        self.0.push(rest != 0);
        if rest != 0 {
            self.variable(rest, width);
        }
    }

    fn align(&mut self) {
        self.0.resize(self.0.len().next_multiple_of(32), false);
    }

    fn entry(&mut self, entry: &Entry) {
        match entry {
            Entry::Abbreviation(count) => {
                self.fixed(2, 2);
                self.variable(*count, 5);
                (0..*count).for_each(|_| self.fixed(1, 9));
            }
            Entry::Record(numbers) => {
                self.fixed(3, 2);
                let header = [numbers[0], numbers.len() as u64 - 1];
                header.iter().chain(&numbers[1..]).for_each(|&number| self.variable(number, 6));
            }
            Entry::Block(id, entries) => {
                let mut inner = Self::default();
                entries.iter().for_each(|entry| inner.entry(entry));
                inner.fixed(0, 2);
                inner.align();
                self.fixed(1, 2);
                self.variable(*id, 8);
                self.variable(2, 4);
                self.align();
                self.fixed(inner.0.len() as u64 / 32, 32);
                self.0.append(&mut inner.0);
            }
        }
    }
}

fn file(blocks: &[Entry]) -> Vec<u8> {
    let mut bits = Bits::default();
    bits.fixed(0xdec0_4342, 32);
    blocks.iter().for_each(|block| bits.entry(block));
    bits.0.chunks(8).map(|byte| byte.iter().rev().fold(0, |value, &bit| value << 1 | u8::from(bit))).collect()
}

const VOID: u64 = 0;
const I32: u64 = 1;
const GLOBAL_I32: u64 = 2;
const PRIVATE_I32: u64 = 3;
const STRUCT_POINTER: u64 = 4;
const STRUCT: u64 = 5;
const KERNEL_POINTER: u64 = 7;
const HELPER_POINTER: u64 = 9;
const METADATA: u64 = 10;

fn types() -> Entry {
    let records = vec![
        record(&[2]),
        record(&[7, 32]),
        record(&[8, I32, 1]),
        record(&[8, I32, 0]),
        record(&[8, STRUCT, 0]),
        named(&[19], "struct.S"),
        record(&[20, 0, I32, STRUCT_POINTER]),
        record(&[21, 0, VOID, GLOBAL_I32, STRUCT_POINTER]),
        record(&[8, 6, 0]),
        record(&[21, 0, I32, I32]),
        record(&[8, 8, 0]),
        record(&[16]),
    ];
    Entry::Block(17, records)
}

/// The module's values are `@total`, `@k`, `@helper` and 7; then come the parameters, 0 and 1.
fn body() -> Entry {
    let records = vec![
        record(&[1, 3]),
        Entry::Block(11, vec![record(&[1, I32]), record(&[2]), record(&[4, 2])]),
        record(&[19, PRIVATE_I32, I32, 7, 3]), // 8: alloca
        record(&[30, 5, 6, 6]),                // 9: getelementptr inbounds
        record(&[20, 9, 3, 0]),                // 10: load
        record(&[11, 1]),
        record(&[16, I32, 10, 0, 13, 1]), // 11: phi
        record(&[34, 2, 75 << 1, 2, 11]), // 12: call
        record(&[2, 12, 7, 0, 2]),        // 13: add nsw
        record(&[12, 0x4b5 << 16 | 99, I32, 13, 1, 1, 2, 1, 10, 1, 7, 2]),
        record(&[37, 4, 13, 3, 0, 5, 1]), // 14: cmpxchg
        record(&[38, 0, 14, 1, 0, 6, 0]), // 15: atomicrmw
        record(&[24, 8, 15, 3, 1]),       // store volatile
        record(&[10]),
        Entry::Block(14, vec![named(&[1, 4], "out"), named(&[1, 13], "next"), named(&[2, 1], "loop")]),
        Entry::Block(16, vec![record(&[11, 2, 9, 1])]),
    ];
    Entry::Block(12, records)
}

/// SPIR 1.2 prescribes it: absolute value numbers, attributes as bits, metadata as values, no string table.
#[test]
fn a_module_of_llvm_3_2_is_read() {
    let (by_value, no_capture, align_8, no_unwind, read_none) = (1 << 7, 1 << 32, 8 << 16, 1 << 5, 1 << 9);
    let attributes = vec![
        record(&[1, 1, no_capture, 2, by_value | align_8, 0xffff_ffff, no_unwind]),
        record(&[1, 0xffff_ffff, read_none]),
    ];
    let metadata = vec![
        record(&[8, KERNEL_POINTER, 1, METADATA, 1]),
        record(&[8, METADATA, 2, I32, 3, VOID, 0]),
        named(&[1], "seven"),
        named(&[4], "opencl.kernels"),
        record(&[10, 0]),
    ];
    let module = vec![
        Entry::Block(9, attributes),
        types(),
        named(&[2], "spir-unknown-unknown"),
        named(&[3], "e-p:32:32:32-i1:8:8-i64:64:64-v24:32:32-a0:0:64"),
        record(&[7, GLOBAL_I32, 0, 4, 10, 3, 0]),
        record(&[8, KERNEL_POINTER, 76, 0, 0, 1, 0, 0, 0, 0, 0]),
        record(&[8, HELPER_POINTER, 75, 1, 0, 0, 0, 0, 0, 0, 0]),
        Entry::Block(11, vec![record(&[1, I32]), record(&[4, 14])]),
        Entry::Block(15, metadata),
        body(),
        Entry::Block(15, vec![named(&[6, 9], "note")]),
        Entry::Block(14, vec![named(&[1, 0], "total"), named(&[1, 1], "k"), named(&[1, 2], "helper")]),
    ];
    let expected = r#"target datalayout = "e-p:32:32:32-i1:8:8-i64:64:64-v24:32:32-a0:0:64"
target triple = "spir-unknown-unknown"

%struct.S = type { i32, %struct.S* }

@total = weak_odr addrspace(1) global i32 7, align 4

define spir_kernel void @k(i32 addrspace(1)* nocapture %out, %struct.S* byval(%struct.S) align 8 %0) #0 {
  %2 = alloca i32, align 4
  %3 = getelementptr inbounds %struct.S, %struct.S* %0, i32 0, i32 0
  %4 = load i32, i32* %3, align 4, !note !1
  br label %loop

loop:
  %5 = phi i32 [ %4, %1 ], [ %next, %loop ]
  %6 = call spir_func i32 @helper(i32 %5) #1
  %next = add nsw i32 %6, 1
  switch i32 %next, label %loop [
    i32 5, label %7
    i32 -3, label %7
  ]

7:
  %8 = cmpxchg i32 addrspace(1)* %out, i32 %next, i32 7 acq_rel acquire
  %9 = extractvalue { i32, i1 } %8, 0
  %10 = atomicrmw add i32 addrspace(1)* @total, i32 %9 syncscope("singlethread") seq_cst
  store volatile i32 %10, i32* %2, align 4
  ret void
}

declare spir_func i32 @helper(i32)

attributes #0 = { nounwind }
attributes #1 = { readnone }

!opencl.kernels = !{!0}

!0 = !{void (i32 addrspace(1)*, %struct.S*)* @k, !1}
!1 = !{!"seven", i32 7, null}
"#;
    assert_same_lines(&print(read(file(&[Entry::Block(8, module)])).unwrap(), 14), expected);
}

#[test]
fn what_is_newer_than_any_known_release_is_named_as_such() {
    let epoch = Entry::Block(13, vec![named(&[1], "LLVM99"), record(&[2, 1])]);
    let new_type = Entry::Block(8, vec![Entry::Block(17, vec![record(&[60])])]);
    for (block, message) in [(epoch, "`LLVM99` wrote"), (new_type, "unknown kind of type, numbered 60")] {
        let error = read(file(&[block])).err().unwrap();
        assert_has(error.message(), &[message]);
        assert_has(error.hint().unwrap(), &["up to 23"]);
    }
}

#[test]
fn a_small_file_cannot_stand_for_a_huge_module() {
    let params = 2000;
    let with_functions = |count: usize| {
        let signature = [vec![21, 0, VOID], vec![I32; params]].concat();
        let types = Entry::Block(17, vec![record(&[2]), record(&[7, 32]), record(&signature)]);
        let headers = (0..count).map(|_| record(&[8, 2, 75, 0, 0, 0]));
        let bodies = (0..count).map(|_| Entry::Block(12, vec![record(&[1, 1]), record(&[10])]));
        read(file(&[Entry::Block(8, [types].into_iter().chain(headers).chain(bodies).collect())]))
    };
    assert!(with_functions(100).is_ok());
    let error = with_functions(2 * llspv_ir::limits::SHARED_IN_BITCODE / params).err().unwrap();
    assert_eq!(error.kind(), llspv_ir::ErrorKind::Limit);
}

#[test]
fn lists_and_splats_are_limited() {
    use llspv_ir::limits::{ABBREVIATION_FIELDS, ATTRIBUTES, DEBUG_VALUES, EXPANDED_PARTS};
    let abbreviation = |count| vec![Entry::Abbreviation(count)];
    let values = |count| vec![Entry::Block(15, vec![record(&[vec![46], vec![0; count as usize]].concat())])];
    let group = |count| {
        let keys = [3, b'k'.into(), 0].repeat(count);
        vec![Entry::Block(10, vec![record(&[vec![3, 1, u32::MAX.into()], keys].concat())])]
    };
    let shared_list = |count| {
        let declarations = (0..count).map(|_| record(&[8, 2, 75, 1, 0, 1]));
        let tables = [
            // Without its type, `byval` must be resolved for each function.
            Entry::Block(10, vec![record(&[3, 1, 1, 0, 3])]),
            Entry::Block(9, vec![record(&[vec![2], vec![1; 4096]].concat())]),
            Entry::Block(17, vec![record(&[7, 32]), record(&[8, 0, 0]), record(&[21, 0, 0, 1])]),
        ];
        tables.into_iter().chain(declarations).collect()
    };
    let splats = |count| {
        let constants = [record(&[1, 1])].into_iter().chain((0..count).map(|value| record(&[4, 2 * value])));
        vec![
            Entry::Block(17, vec![record(&[7, 32]), record(&[12, 4096, 0])]),
            Entry::Block(11, constants.collect()),
        ]
    };
    let message =
        |module| read(file(&[Entry::Block(8, module)])).err().map(|error| error.message().to_owned());
    for (within, past, name) in [
        (
            abbreviation(ABBREVIATION_FIELDS),
            abbreviation(ABBREVIATION_FIELDS + 1),
            "fields in an abbreviation",
        ),
        (values(DEBUG_VALUES as u64), values(DEBUG_VALUES as u64 + 1), "values in a `DIArgList`"),
        (group(ATTRIBUTES), group(ATTRIBUTES + 1), "attributes in one list"),
        (shared_list(10), shared_list(2 * EXPANDED_PARTS / 4096), "what the input expands to"),
        (splats(10), splats(2 * EXPANDED_PARTS as u64 / 4096), "what the input expands to"),
    ] {
        assert_eq!(message(within), None);
        assert_has(&message(past).unwrap(), &[name, "over the limit"]);
    }
}
