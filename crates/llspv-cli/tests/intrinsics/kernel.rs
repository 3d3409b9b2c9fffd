//! A kernel that computes the same columns from each row of a table of operands.

use std::fmt::Write;
use std::fs;

use anyhow::{Result, ensure};
use llspv::ToSpirv;
use llspv_testing::device::{Driver, Launch};
use llspv_testing::tools;

/// The bits of three operands.
pub type Row = [u64; 3];

struct Column {
    call: String,
    /// The type of the result, and its width.
    result: (&'static str, usize),
    /// For each row, the bits of the result; `None` if anything will do.
    expected: Vec<Option<u64>>,
    /// A result with a greater magnitude is a NaN, and one is as good as another.
    infinity: u64,
}

pub struct Kernel {
    rows: Vec<Row>,
    /// Instructions that make operands of the `i64` values `%a0`, `%a1` and `%a2`.
    preamble: String,
    columns: Vec<Column>,
}

impl Kernel {
    pub fn new(rows: Vec<Row>, preamble: String) -> Self {
        Self { rows, preamble, columns: Vec::new() }
    }

    pub fn add(&mut self, result: (&'static str, usize), call: String, expect: impl Fn(Row) -> Option<u64>) {
        let infinity = match result.0 {
            "half" => 0x7c00,
            "bfloat" => 0x7f80,
            "float" => f32::INFINITY.to_bits().into(),
            "double" => f64::INFINITY.to_bits(),
            _ => u64::MAX,
        };
        let expected = self.rows.iter().map(|&row| expect(row)).collect();
        self.columns.push(Column { call, result, expected, infinity });
    }

    /// Each work-item does one row.
    fn text(&self) -> Result<String> {
        let rows: Vec<String> =
            self.rows.iter().map(|[a, b, c]| format!("[3 x i64] [i64 {a}, i64 {b}, i64 {c}]")).collect();
        let mut text = format!(
            "target triple = \"spir64\"
            @rows = internal addrspace(2) constant [{} x [3 x i64]] [{}]
            declare spir_func i64 @_Z13get_global_idj(i32)
            define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
            %row = call spir_func i64 @_Z13get_global_idj(i32 0)\n",
            rows.len(),
            rows.join(", "),
        );
        for n in 0..3 {
            writeln!(text, "%at{n} = getelementptr [3 x i64], ptr addrspace(2) @rows, i64 %row, i64 {n}")?;
            writeln!(text, "%a{n} = load i64, ptr addrspace(2) %at{n}")?;
        }
        writeln!(text, "{}", self.preamble)?;
        let width = self.columns.len();
        for (n, Column { call, result: (ty, bits), .. }) in self.columns.iter().enumerate() {
            writeln!(text, "%result{n} = call {ty} {call}\n%bits{n} = bitcast {ty} %result{n} to i{bits}")?;
            writeln!(
                text,
                "%long{n} = {} i{bits} %bits{n} to i64",
                if *bits < 64 { "zext" } else { "bitcast" }
            )?;
            writeln!(
                text,
                "%to{n} = getelementptr [{width} x i64], ptr addrspace(1) %out, i64 %row, i64 {n}"
            )?;
            writeln!(text, "store i64 %long{n}, ptr addrspace(1) %to{n}")?;
        }
        Ok(text + "ret void\n}\n")
    }

    pub fn check(&self, driver: Driver) -> Result<()> {
        tools::in_scratch_folder(|scratch| {
            let (text, spirv) = (self.text()?, scratch.join("test.spv"));
            fs::write(scratch.join("test.ll"), &text)?;
            fs::write(&spirv, llspv::to_spirv(text.as_bytes(), &ToSpirv::default())?)?;
            tools::run(tools::command("spirv-val")?.arg(&spirv))?;
            let mut launch = Launch::new(&spirv, 2 * self.rows.len() * self.columns.len());
            launch.work_items = vec![self.rows.len()];
            let words = launch.run(driver, env!("CARGO_BIN_EXE_llspv"))?.words;
            let results: Vec<u64> =
                words.chunks(2).map(|it| u64::from(it[0]) | u64::from(it[1]) << 32).collect();
            let mut faults = Vec::new();
            for (row, results) in results.chunks(self.columns.len()).enumerate() {
                for (column, &found) in self.columns.iter().zip(results) {
                    let is_nan = |bits: u64| bits & !(1 << (column.result.1 - 1)) > column.infinity;
                    if let Some(expected) = column.expected[row]
                        && found != expected
                        && !(is_nan(found) && is_nan(expected))
                    {
                        faults.push(format!(
                            "{} of {:x?}: {found:x}, not {expected:x}",
                            column.call, self.rows[row]
                        ));
                    }
                }
            }
            ensure!(
                faults.is_empty(),
                "{} are wrong:\n{}",
                faults.len(),
                faults[..faults.len().min(12)].join("\n")
            );
            Ok(())
        })
    }
}
