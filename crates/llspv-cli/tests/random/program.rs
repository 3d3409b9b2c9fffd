//! Writes programs as LLVM text. A program is a function of random statements, each of which stores what it
//! computed in its own bytes of the output.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::ops::Range;

use fastrand::Rng;

use crate::features::{Feature, Target};
use crate::types::{Type, float_format, pick};
use crate::{arithmetic, control, generic, memory, vectors};

const STATEMENTS: usize = 10;
/// Bytes left alone after each result, to catch a store that is too long.
const GAP: usize = 3;
/// The input buffer serves as global memory, in slices that are enough for any one statement.
const SLICES: usize = 16;
const SLICE_BYTES: usize = 2048;

pub const PRIVATE: u32 = 0;
pub const GLOBAL: u32 = 1;
pub const CONSTANT: u32 = 2;
pub const LOCAL: u32 = 3;
pub const GENERIC: u32 = 4;

pub type Statement = fn(&mut Program) -> Value;

/// An operand; it prints with its type.
#[derive(Clone)]
pub struct Value {
    pub ty: Type,
    pub name: String,
}

impl Value {
    pub fn new(ty: &Type, name: impl Display) -> Self {
        Self { ty: ty.clone(), name: name.to_string() }
    }

    /// `scalar`, in every lane if `ty` is a vector.
    pub fn all(ty: &Type, scalar: impl Display) -> Self {
        Self::new(ty, ty.constant(&mut |_| scalar.to_string()))
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Side {
    Host,
    Device,
}

/// Where a statement's results are in the output.
struct Record {
    seed: u64,
    code: String,
    bytes: Range<usize>,
}

/// Programs that share a module and an output buffer.
#[derive(Default)]
pub struct Batch {
    seeds: Vec<u64>,
    definitions: Vec<String>,
    declarations: BTreeSet<String>,
    records: Vec<Record>,
    end: usize,
}

impl Batch {
    pub fn generate(seeds: Range<u64>, target: Target) -> Self {
        let mut batch = Self { seeds: seeds.clone().collect(), ..Self::default() };
        for seed in seeds {
            let (rng, blocks) = (Rng::with_seed(seed), vec![("entry".to_owned(), String::new())]);
            Program {
                batch: &mut batch,
                rng,
                seed,
                names: 0,
                blocks,
                results: Vec::new(),
                log: String::new(),
                sides: Vec::new(),
                target,
                slices: 0,
                uses: Vec::new(),
            }
            .write();
        }
        batch
    }

    /// The size of each of the kernel's buffers.
    pub fn buffer_bytes(&self) -> usize {
        self.end.max(SLICES * SLICE_BYTES)
    }

    pub fn text(&self, side: Side) -> String {
        let call = |seed| {
            format!("  call spir_func void @program{seed}(ptr addrspace(1) %in, ptr addrspace(1) %out)\n")
        };
        let calls: String = self.seeds.iter().map(call).collect();
        let parts: String =
            self.definitions.iter().chain(&self.declarations).flat_map(|part| [part, "\n"]).collect();
        // The hint turns off the runtime's own vectoriser, which is slow and crashes on some programs.
        let module = format!(
            "{parts}define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) !vec_type_hint !0 {{\n{calls}  ret void\n}}\n!0 = !{{<4 x i32> undef, i32 1}}\n"
        );
        match side {
            // The host's alignment for wide integers is not SPIR's, which the legaliser must respect.
            Side::Device => {
                let module = module.replace("; Device:", "");
                format!("target datalayout = \"e-i64:64-i128:128\"\ntarget triple = \"spir64\"\n{module}")
            }
            Side::Host => {
                let removed = ["spir_func ", "spir_kernel ", "; Host:"].map(|word| (word, ""));
                // The back end can crash on wide undefined values, on which no result depends.
                let changed = [
                    (") constant ", ") global "),
                    ("poison", "zeroinitializer"),
                    ("undef", "zeroinitializer"),
                ];
                removed.iter().chain(&changed).fold(module, |text, (old, new)| text.replace(old, new))
                    + &self.host_main()
            }
        }
    }

    fn host_main(&self) -> String {
        let size = self.buffer_bytes();
        format!(
            "@out = addrspace(1) global [{size} x i8] zeroinitializer, align 128
            @in = addrspace(1) global [{size} x i8] zeroinitializer, align 128
            declare i64 @write(i32, ptr addrspace(1), i64)
            define i32 @main() {{
              call void @test(ptr addrspace(1) @in, ptr addrspace(1) @out)
              call i64 @write(i32 1, ptr addrspace(1) @out, i64 {size})
              ret i32 0
            }}"
        )
    }

    /// For each program, the first statement whose results differ.
    pub fn differences(&self, host: &[u8], device: &[u8]) -> Vec<String> {
        let describe = |Record { seed, code, bytes }: &Record| {
            let (host, device) = (&host[bytes.clone()], &device[bytes.clone()]);
            (host != device).then(|| format!("seed {seed}:\n{code}host   {host:02x?}\ndevice {device:02x?}"))
        };
        self.records
            .chunk_by(|a, b| a.seed == b.seed)
            .filter_map(|one| one.iter().find_map(describe))
            .collect()
    }
}

pub struct Program<'a> {
    batch: &'a mut Batch,
    pub rng: Rng,
    seed: u64,
    names: u32,
    /// Each block's label and code; the last is being written.
    blocks: Vec<(String, String)>,
    /// The results of earlier statements, all of which dominate the last block.
    results: Vec<Value>,
    /// All that the current statement has written.
    log: String,
    /// The side that the lines being written are for, if not both.
    sides: Vec<Side>,
    target: Target,
    /// How many slices of the input buffer have been handed out.
    slices: usize,
    /// What the current statement needs of the driver.
    pub uses: Vec<Feature>,
}

/// Writing text.
impl Program<'_> {
    fn write(mut self) {
        let kinds = [
            arithmetic::STATEMENTS,
            vectors::STATEMENTS,
            memory::STATEMENTS,
            control::STATEMENTS,
            generic::STATEMENTS,
        ]
        .concat();
        for _ in 0..STATEMENTS {
            let (start, result) = (self.batch.end, self.statement(&kinds));
            let code = std::mem::take(&mut self.log);
            self.output(&result);
            self.log.clear();
            self.batch.records.push(Record { seed: self.seed, code, bytes: start..self.batch.end });
            self.results.push(result);
        }
        self.line("ret void");
        self.rng.shuffle(&mut self.blocks[1..]);
        let body: String = self.blocks.iter().map(|(label, code)| format!("{label}:\n{code}")).collect();
        let seed = self.seed;
        self.define(format!(
            "define spir_func void @program{seed}(ptr addrspace(1) %in, ptr addrspace(1) %out) noinline {{\n{body}}}"
        ));
    }

    /// Writes statements, and takes each back until the driver can run one.
    fn statement(&mut self, kinds: &[Statement]) -> Value {
        loop {
            let (blocks, declarations) = (self.blocks.clone(), self.batch.declarations.clone());
            let (definitions, end) = (self.batch.definitions.len(), self.batch.end);
            let result = self.pick(kinds)(self);
            let code = format!("{}{result}", self.log);
            if self
                .uses
                .drain(..)
                .chain(Feature::of_types_in(&code))
                .all(|feature| feature.is_on(self.target))
            {
                return result;
            }
            (self.blocks, self.batch.declarations, self.batch.end) = (blocks, declarations, end);
            self.batch.definitions.truncate(definitions);
            self.log.clear();
        }
    }

    /// A new name, without its sigil.
    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("s{}.{}", self.seed, self.names)
    }

    pub fn line(&mut self, text: impl Display) {
        let marks: String = self.sides.iter().map(|side| format!("; {side:?}:")).collect();
        let line = format!("{marks}  {text}\n");
        if !self.sides.contains(&Side::Host) {
            self.log += &line[marks.len()..];
        }
        self.blocks.last_mut().expect("there is an entry block").1 += &line;
    }

    /// Writes lines that are comments for the other side.
    pub fn only(&mut self, side: Side, write: impl FnOnce(&mut Self)) {
        self.sides.push(side);
        write(self);
        self.sides.pop();
    }

    pub fn assign(&mut self, ty: &Type, text: impl Display) -> Value {
        let value = Value::new(ty, format!("%{}", self.name()));
        self.line(format_args!("{} = {text}", value.name));
        value
    }

    pub fn block(&self) -> String {
        self.blocks.last().expect("there is an entry block").0.clone()
    }

    pub fn start_block(&mut self, label: &str) {
        self.log += &format!("{label}:\n");
        self.blocks.push((label.to_owned(), String::new()));
    }

    /// Adds a global or a function to the module.
    pub fn define(&mut self, text: String) {
        self.log += &format!("{text}\n");
        self.batch.definitions.push(text);
    }

    pub fn declare(&mut self, declaration: String) {
        self.batch.declarations.insert(declaration);
    }

    /// Calls `llvm.NAME`, overloaded on `overloads`. Without a result type, the value is of no use.
    pub fn intrinsic(
        &mut self,
        name: &str,
        overloads: &[&Type],
        result: Option<&Type>,
        arguments: &[&Value],
    ) -> Value {
        let suffix: String = overloads.iter().map(|ty| format!(".{}", ty.mangled())).collect();
        let callee = format!("{} @llvm.{name}{suffix}", result.map_or("void".to_owned(), Type::to_string));
        self.declare(format!("declare {callee}({})", list(arguments.iter().map(|it| &it.ty))));
        let call = format!("call {callee}({})", list(arguments));
        result.map(|ty| self.assign(ty, &call)).unwrap_or_else(|| {
            self.line(call);
            Value::all(&Type::Int(1), 0)
        })
    }

    /// Stores every defined bit of `value`, and no other.
    pub fn output(&mut self, value: &Value) {
        if let Some(members) = value.ty.members() {
            for (index, ty) in members.iter().enumerate() {
                let member = self.assign(ty, format_args!("extractvalue {value}, {index}"));
                self.output(&member);
            }
            return;
        }
        let bits = value.ty.bits().next_multiple_of(8);
        let whole =
            if bits == value.ty.bits() { value.clone() } else { self.cast("zext", value, Type::Int(bits)) };
        let place = self
            .offset(&Value::new(&Type::Pointer(GLOBAL), "%out"), &Value::all(&Type::Int(64), self.batch.end));
        self.store(&whole, &place);
        self.batch.end += (bits / 8 * value.ty.lanes()) as usize + GAP;
    }
}

/// Making operands.
impl Program<'_> {
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        pick(&mut self.rng, choices)
    }

    pub fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(..chances) == 0
    }

    /// The type of an earlier result that `suits`, or else a new one from `make`.
    pub fn some_type(&mut self, suits: fn(&Type) -> bool, make: fn(&mut Rng) -> Type) -> Type {
        let earlier: Vec<Type> = self.results.iter().map(|result| result.ty.clone()).filter(suits).collect();
        if !earlier.is_empty() && self.one_in(3) { self.pick(&earlier) } else { make(&mut self.rng) }
    }

    /// An earlier result, a constant, or a value that no compiler can know.
    pub fn operand(&mut self, ty: &Type) -> Value {
        let earlier: Vec<Value> = self.results.iter().filter(|result| result.ty == *ty).cloned().collect();
        if !earlier.is_empty() && self.rng.bool() {
            return self.pick(&earlier);
        }
        let constant = Value::new(ty, ty.any_constant(&mut self.rng));
        self.maybe_hidden(constant)
    }

    /// An integer with each lane in `range`.
    pub fn operand_in(&mut self, ty: &Type, range: Range<i64>) -> Value {
        let edges = [range.start, range.end - 1];
        let mut lane = |_: &Type| {
            if self.one_in(4) { self.pick(&edges) } else { self.rng.i64(range.clone()) }.to_string()
        };
        let constant = Value::new(ty, ty.constant(&mut lane));
        self.maybe_hidden(constant)
    }

    pub fn maybe_hidden(&mut self, constant: Value) -> Value {
        if self.one_in(5) {
            return constant;
        }
        self.hidden(&constant)
    }

    /// The value of `constant`, in a way that no compiler can see through.
    pub fn hidden(&mut self, constant: &Value) -> Value {
        let global = self.global(GLOBAL, "global", constant);
        self.load("load volatile", &constant.ty, &global)
    }

    /// Global memory that is free until the end of the statement.
    pub fn slice_of_input(&mut self) -> Value {
        self.slices += 1;
        let offset = Value::all(&Type::Int(64), self.slices % SLICES * SLICE_BYTES);
        self.offset(&Value::new(&Type::Pointer(GLOBAL), "%in"), &offset)
    }

    /// The address of a new `global` or `constant`.
    pub fn global(&mut self, space: u32, kind: &str, value: &Value) -> Value {
        let name = format!("@{}", self.name());
        self.define(format!("{name} = internal addrspace({space}) {kind} {value}, align 64"));
        let address = Value::new(&Type::Pointer(space), name);
        // The host lays out initialisers with vectors of odd integers unlike its own loads and stores.
        self.only(Side::Host, |p| p.store(value, &address));
        address
    }
}

/// Common instructions.
impl Program<'_> {
    pub fn binary(&mut self, op: &str, left: &Value, right: &Value) -> Value {
        self.assign(&left.ty, format_args!("{op} {left}, {}", right.name))
    }

    /// `op` is the instruction and its predicate.
    pub fn compare(&mut self, op: &str, left: &Value, right: &Value) -> Value {
        self.assign(&left.ty.with_lane(Type::Int(1)), format_args!("{op} {left}, {}", right.name))
    }

    pub fn select(&mut self, condition: &Value, if_true: &Value, if_false: &Value) -> Value {
        self.assign(&if_true.ty, format_args!("select {condition}, {if_true}, {if_false}"))
    }

    /// Casts each lane to `lane`.
    pub fn cast(&mut self, op: &str, value: &Value, lane: Type) -> Value {
        let ty = value.ty.with_lane(lane);
        self.assign(&ty, format_args!("{op} {value} to {ty}"))
    }

    pub fn offset(&mut self, pointer: &Value, bytes: &Value) -> Value {
        self.assign(&pointer.ty, format_args!("getelementptr i8, {pointer}, {bytes}"))
    }

    /// `value` with one NaN for all, since which NaN an operation gives is left open.
    pub fn tamed(&mut self, value: Value) -> Value {
        if !value.ty.is_float() {
            return value;
        }
        let bits = self.cast("bitcast", &value, Type::Int(value.ty.bits()));
        let quiet = (1u64 << (value.ty.bits() - 1)) - (1 << (float_format(value.ty.bits()).0 - 1));
        let is_nan = self.compare("fcmp uno", &value, &value);
        let bits = self.select(&is_nan, &Value::all(&bits.ty, quiet), &bits);
        self.cast("bitcast", &bits, value.ty.lane().clone())
    }
}

pub fn list(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
