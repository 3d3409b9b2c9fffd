//! The `VC*` attributes, by which ESIMD and C for Metal speak to Intel's vector compiler.

use llspv_grammar::{Decoration, ExecutionMode, FpDenormMode, FpOperationMode, FpRoundingMode};
use llspv_ir::{Attributes, Decorated, Error, FuncId, Literal, Mode, Module, Result, Slot, Symbol};

/// Each attribute is one decoration. Its value is the operand, if that has one.
type Table<Kind = Decoration> = [(&'static str, Kind)];

const OF_FUNCTIONS: &Table = &[
    ("VCFunction", Decoration::VectorComputeFunctionINTEL),
    ("VCStackCall", Decoration::StackCallINTEL),
    ("VCSIMTCall", Decoration::SIMTCallINTEL),
    ("VCCallable", Decoration::VectorComputeCallableFunctionINTEL),
];
const OF_RESULTS: &Table = &[("VCSingleElementVector", Decoration::SingleElementVectorINTEL)];
const OF_PARAMETERS: &Table = &[
    ("VCArgumentIOKind", Decoration::FuncParamIOKindINTEL),
    ("VCMediaBlockIO", Decoration::MediaBlockIOINTEL),
    OF_RESULTS[0],
];
const OF_VARIABLES: &Table = &[
    ("VCGlobalVariable", Decoration::VectorComputeVariableINTEL),
    ("VCByteOffset", Decoration::GlobalVariableOffsetINTEL),
    ("VCVolatile", Decoration::Volatile),
    OF_RESULTS[0],
];
const MODES: &Table<ExecutionMode> = &[
    ("VCSLMSize", ExecutionMode::SharedLocalMemorySizeINTEL),
    ("VCNamedBarrierCount", ExecutionMode::NamedBarrierCountINTEL),
];

/// Its value is that of a hardware thread's control register.
const FLOAT_CONTROL: &str = "VCFloatControl";
const ALTERNATIVE_MODE: u32 = 1;
const ROUNDING_BITS: u32 = 0x30;
const ROUNDINGS: [(u32, FpRoundingMode, ExecutionMode); 4] = [
    (0x00, FpRoundingMode::Rte, ExecutionMode::RoundingModeRTE),
    (0x10, FpRoundingMode::Rtp, ExecutionMode::RoundingModeRTPINTEL),
    (0x20, FpRoundingMode::Rtn, ExecutionMode::RoundingModeRTNINTEL),
    (0x30, FpRoundingMode::Rtz, ExecutionMode::RoundingModeRTZ),
];
/// Each width of float, and the bit that keeps its subnormals.
const KEEPS_SUBNORMALS: [(u32, u32); 3] = [(64, 0x40), (32, 0x80), (16, 0x400)];

/// One thing that the register says of one width: as a kernel's mode, and as another function's decoration.
struct Setting {
    mode: Mode,
    decoration: Decorated,
}

fn settings(register: u32) -> impl Iterator<Item = Setting> {
    use ExecutionMode::*;
    KEEPS_SUBNORMALS.into_iter().flat_map(move |(width, keeps)| {
        let (_, rounding, rounding_mode) = ROUNDINGS[(register & ROUNDING_BITS) as usize >> 4];
        let subnormals = match register & keeps {
            0 => (DenormFlushToZero, FpDenormMode::FlushToZero),
            _ => (DenormPreserve, FpDenormMode::Preserve),
        };
        let operations = match register & ALTERNATIVE_MODE {
            0 => (FloatingPointModeIEEEINTEL, FpOperationMode::IEEE),
            _ => (FloatingPointModeALTINTEL, FpOperationMode::ALT),
        };
        let all = [
            (subnormals.0, Decoration::FunctionDenormModeINTEL, subnormals.1 as u32),
            (rounding_mode, Decoration::FunctionRoundingModeINTEL, rounding as u32),
            (operations.0, Decoration::FunctionFloatingPointModeINTEL, operations.1 as u32),
        ];
        all.map(|(mode, kind, value)| Setting {
            mode: Mode::new(mode, &[width]),
            decoration: Decorated::new(kind, &[width, value]),
        })
    })
}

fn number(module: &Module, (key, value): (Symbol, Symbol)) -> Result<u32> {
    let (key, text) = (&module.strings[key], &module.strings[value]);
    let parsed = str::from_utf8(text).ok().and_then(|text| text.parse().ok());
    parsed.ok_or_else(|| Error::invalid(format_args!("the attribute `{key}` must be a number, not {text:?}")))
}

fn decorations(
    module: &Module,
    table: &Table,
    strings: impl Iterator<Item = (Symbol, Symbol)>,
) -> Result<Vec<Decorated>> {
    let known =
        strings.filter_map(|pair| Some((table.iter().find(|row| module.strings[pair.0] == row.0)?.1, pair)));
    let decorated = |(kind, pair): (Decoration, _)| match kind.entry().parameters() {
        [] => Ok(Decorated::new(kind, &[])),
        _ => Ok(Decorated::new(kind, &[number(module, pair)?])),
    };
    known.map(decorated).collect()
}

pub(super) fn recognise(module: &mut Module) -> Result<()> {
    for id in module.globals.ids() {
        let global = &module.globals[id];
        // Built-in variables become operations.
        if !module.global_name(id).starts_with(b"__spirv_BuiltIn") {
            let strings = module.attributes(global.attributes).strings.iter().copied();
            let found = decorations(module, OF_VARIABLES, strings).map_err(|error| error.at(global.pos))?;
            module.globals[id].decorations.extend(found);
        }
    }
    for id in module.functions.ids() {
        let attributes = module.attributes(module.functions[id].attributes);
        let has_one = attributes.strings.iter().any(|&(key, _)| module.strings[key].starts_with(b"VC"));
        if has_one || !attributes.value_strings.is_empty() {
            recognise_function(module, id).map_err(|error| module.blame(id, error))?;
        }
    }
    Ok(())
}

fn recognise_function(module: &mut Module, id: FuncId) -> Result<()> {
    let (attrs, is_kernel) = (module.functions[id].attributes, module.functions[id].is_kernel());
    let Attributes { strings, value_strings, .. } = module.attributes(attrs);
    let (mut own, mut of_params, mut modes) =
        (decorations(module, OF_FUNCTIONS, strings.iter().copied())?, Vec::new(), Vec::new());
    for &(slot, key, value) in value_strings {
        let pair = [(key, value)].into_iter();
        match slot {
            Slot::Result => own.extend(decorations(module, OF_RESULTS, pair)?),
            Slot::Param(index) => {
                of_params.extend(decorations(module, OF_PARAMETERS, pair)?.into_iter().map(|it| (index, it)))
            }
        }
    }
    for &pair in strings {
        let key = &module.strings[pair.0];
        if let Some(&(_, kind)) = MODES.iter().find(|row| is_kernel && key == row.0) {
            modes.push(Mode::new(kind, &[number(module, pair)?]));
        } else if key == FLOAT_CONTROL {
            for setting in settings(number(module, pair)?) {
                if is_kernel { modes.push(setting.mode) } else { own.push(setting.decoration) }
            }
        }
    }
    let attrs = module.edit_attributes(attrs, |list| list.value_strings.clear());
    let function = &mut module.functions[id];
    modes.retain(|mode| !function.modes.contains(mode));
    function.attributes = attrs;
    function.modes.extend(modes);
    function.decorations.extend(own);
    function.param_decorations.extend(of_params);
    Ok(())
}

fn attribute<Kind: PartialEq>(
    module: &Module,
    table: &Table<Kind>,
    kind: Kind,
    operands: &[Literal],
) -> Option<(Symbol, Symbol)> {
    let key = table.iter().find(|row| row.1 == kind)?.0;
    let value = match operands {
        [Literal::Word(word)] => word.to_string(),
        // Its operand, the depth of pointers, may be left out.
        _ if key == OF_RESULTS[0].0 => "0".to_owned(),
        _ => String::new(),
    };
    Some((module.strings.intern(key), module.strings.intern(value)))
}

/// Takes out each item that `spell` has an answer for.
fn take<T, Spelled>(items: &mut Vec<T>, spell: impl Fn(&T) -> Option<Spelled>) -> Vec<Spelled> {
    let mut taken = Vec::new();
    items.retain(|item| spell(item).map(|spelled| taken.push(spelled)).is_none());
    taken
}

fn has(list: &[Decorated], kind: Decoration) -> bool {
    list.iter().any(|it| it.kind == kind)
}

pub(super) fn spell(module: &mut Module) {
    for id in module.globals.ids() {
        if has(&module.globals[id].decorations, Decoration::VectorComputeVariableINTEL) {
            let mut list = std::mem::take(&mut module.globals[id].decorations);
            let strings = take(&mut list, |it| attribute(module, OF_VARIABLES, it.kind, &it.operands));
            let attrs =
                module.edit_attributes(module.globals[id].attributes, |it| add_new(&mut it.strings, strings));
            (module.globals[id].decorations, module.globals[id].attributes) = (list, attrs);
        }
    }
    for id in module.functions.ids() {
        if has(&module.functions[id].decorations, Decoration::VectorComputeFunctionINTEL) {
            spell_function(module, id);
        }
    }
}

/// Auxiliary data may have brought the attribute too.
fn add_new(strings: &mut Vec<(Symbol, Symbol)>, added: Vec<(Symbol, Symbol)>) {
    strings.retain(|(key, _)| added.iter().all(|new| new.0 != *key));
    strings.extend(added);
}

fn spell_function(module: &mut Module, id: FuncId) {
    let function = &module.functions[id];
    let (mut own, mut of_params, mut modes) =
        (function.decorations.clone(), function.param_decorations.clone(), function.modes.clone());
    let mut strings = take(&mut own, |it| attribute(module, OF_FUNCTIONS, it.kind, &it.operands));
    strings.extend(take(&mut modes, |it| attribute(module, MODES, it.kind, &it.operands)));
    let register = take_register(&mut modes, &mut own);
    strings.extend(
        register.map(|it| (module.strings.intern(FLOAT_CONTROL), module.strings.intern(it.to_string()))),
    );

    let in_slot = |slot, table, it: &Decorated| {
        attribute(module, table, it.kind, &it.operands).map(|(key, value)| (slot, key, value))
    };
    let mut value_strings = take(&mut own, |it| in_slot(Slot::Result, OF_RESULTS, it));
    value_strings.extend(take(&mut of_params, |(index, it)| in_slot(Slot::Param(*index), OF_PARAMETERS, it)));
    let attrs = module.edit_attributes(function.attributes, |list| {
        add_new(&mut list.strings, strings);
        list.value_strings = value_strings;
    });
    let function = &mut module.functions[id];
    (function.attributes, function.decorations, function.param_decorations, function.modes) =
        (attrs, own, of_params, modes);
}

/// The least value of the register that says the most of a function's settings, if it has any. The rest stay as they are.
fn take_register(modes: &mut Vec<Mode>, decorations: &mut Vec<Decorated>) -> Option<u32> {
    const ALL_BITS: u32 = ALTERNATIVE_MODE | ROUNDING_BITS | 0x4c0;
    let registers = || (0..=ALL_BITS).filter(|register| register & !ALL_BITS == 0);
    let stated_by = |register| {
        settings(register)
            .filter(|it| modes.contains(&it.mode) || decorations.contains(&it.decoration))
            .collect::<Vec<_>>()
    };
    let (register, stated) =
        registers().rev().map(|it| (it, stated_by(it))).max_by_key(|(_, stated)| stated.len())?;
    modes.retain(|mode| stated.iter().all(|it| it.mode != *mode));
    decorations.retain(|decoration| stated.iter().all(|it| it.decoration != *decoration));
    (!stated.is_empty()).then_some(register)
}
