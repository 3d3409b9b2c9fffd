//! Writes SPIR-V assembly for the lines of `forms.txt`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};

const CAPABILITIES: &str = "Addresses Kernel Int8 Int16 Int64 Int64Atomics Float64 Vector16 GenericPointer Groups \
    ImageBasic ImageReadWrite Sampled1D GroupNonUniformBallot GroupNonUniformShuffle GroupNonUniformQuad";
const CAPABILITIES_BEYOND_POCL: &str = "Float16 Pipes DeviceEnqueue GroupNonUniformVote GroupNonUniformArithmetic \
    GroupNonUniformShuffleRelative GroupNonUniformClustered";

/// One instruction on one type.
pub struct Form {
    pub opcode: &'static str,
    pub is_on_pocl: bool,
    /// The result's type, and then the operands.
    words: Vec<String>,
}

pub fn forms() -> Result<Vec<Form>> {
    let mut forms = Vec::new();
    for line in include_str!("forms.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let [opcodes, types, words] = line.trim_start_matches('?').split(" | ").collect::<Vec<_>>()[..]
        else {
            bail!("malformed: {line}")
        };
        for opcode in opcodes.split_whitespace() {
            for ty in types.split(' ').flat_map(members) {
                let words = words.split(' ').map(|word| substitute(word, &ty)).collect();
                forms.push(Form { opcode, is_on_pocl: !line.starts_with('?'), words });
            }
        }
    }
    Ok(forms)
}

/// The types that a word such as `ints+` stands for.
fn members(set: &str) -> Vec<String> {
    let scalars: &[&str] = match set.trim_end_matches('+') {
        "ints" => &["i8", "i16", "i32", "i64"],
        "floats" => &["f32", "f64"],
        "bools" => &["bool"],
        _ => &[set],
    };
    let shapes: &[&str] = if set.ends_with('+') { &["", "x2", "x3", "x4", "x8", "x16"] } else { &[""] };
    scalars.iter().flat_map(|scalar| shapes.iter().map(move |shape| format!("{scalar}{shape}"))).collect()
}

fn substitute(word: &str, ty: &str) -> String {
    let (element, lanes) = ty.split_at(ty.find('x').unwrap_or(ty.len()));
    if word.starts_with('\'') {
        word.into()
    } else {
        word.replace('T', ty).replace('E', element).replace('@', lanes)
    }
}

#[derive(Default)]
struct Module {
    declared: BTreeSet<String>,
    declarations: Vec<String>,
    /// Each function's instructions, by the opcode that it tries.
    functions: BTreeMap<&'static str, Function>,
    ids: usize,
}

#[derive(Default)]
struct Function {
    variables: Vec<String>,
    code: Vec<String>,
}

/// A module whose kernel `all` has every form, and whose kernel `test` stores a 1.
pub fn module<'a>(forms: impl Iterator<Item = &'a Form>) -> Result<String> {
    let (mut module, mut capabilities) = (Module::default(), BTreeSet::from_iter(CAPABILITIES.split(' ')));
    let [void, words, one] = [module.ty("void")?, module.ty("global*i32")?, module.constant("1")?];
    for form in forms {
        capabilities.extend(CAPABILITIES_BEYOND_POCL.split(' ').filter(|_| !form.is_on_pocl));
        module.add(form).with_context(|| format!("{} {:?}", form.opcode, form.words))?;
    }
    let mut lines: Vec<String> = capabilities.iter().map(|name| format!("OpCapability {name}")).collect();
    lines.push("OpMemoryModel Physical64 OpenCL".into());
    lines.extend(["test", "all"].map(|name| format!("OpEntryPoint Kernel %{name} \"{name}\"")));
    lines.extend(module.declarations);
    lines.push(format!(
        "%plain = OpTypeFunction {void}
         %kernel = OpTypeFunction {void} {words} {words}
         %test = OpFunction {void} None %kernel
         %in = OpFunctionParameter {words}
         %out = OpFunctionParameter {words}
         %test_entry = OpLabel
         OpStore %out {one}
         OpReturn
         OpFunctionEnd
         %all = OpFunction {void} None %plain
         %all_entry = OpLabel"
    ));
    lines.extend(module.functions.keys().map(|name| format!("%call_{name} = OpFunctionCall {void} %{name}")));
    lines.push("OpReturn\nOpFunctionEnd".into());
    for (name, Function { variables, code }) in module.functions {
        lines.push(format!("%{name} = OpFunction {void} None %plain\n%{name}_entry = OpLabel"));
        lines.extend(variables.into_iter().chain(code).chain(["OpReturn\nOpFunctionEnd".into()]));
    }
    Ok(lines.join("\n"))
}

impl Module {
    fn new_id(&mut self) -> String {
        self.ids += 1;
        format!("%v{}", self.ids)
    }

    fn declare(&mut self, name: &str, definition: &str) -> String {
        let id = format!("%{}", name.replace(['*', ':', '.'], "_"));
        if self.declared.insert(id.clone()) {
            self.declarations.push(format!("{id} = {definition}"));
        }
        id
    }

    fn constant(&mut self, number: &str) -> Result<String> {
        let ty = self.ty(if number.contains('.') { "f32" } else { "i32" })?;
        Ok(self.declare(&format!("constant{number}"), &format!("OpConstant {ty} {number}")))
    }

    fn ty(&mut self, name: &str) -> Result<String> {
        let access = |name: &str| match name.rsplit('_').next() {
            Some("ro") => "ReadOnly",
            Some("wo") => "WriteOnly",
            _ => "ReadWrite",
        };
        let definition = match name {
            _ if let Some((space, pointee)) = name.split_once('*') => {
                let class = match space {
                    "global" => "CrossWorkgroup",
                    "local" => "Workgroup",
                    "generic" => "Generic",
                    _ => "Function",
                };
                format!("OpTypePointer {class} {}", self.ty(pointee)?)
            }
            _ if let Some(member) = name.strip_prefix("pair:") => {
                format!("OpTypeStruct {0} {0}", self.ty(member)?)
            }
            _ if let Some(image) = name.strip_prefix("sampled:") => {
                format!("OpTypeSampledImage {}", self.ty(image)?)
            }
            _ if let Some(shape) = name.strip_prefix("image") => {
                let [is_arrayed, has_samples] = ["array", "msaa"].map(|word| u8::from(shape.contains(word)));
                let (void, dimensions) = (self.ty("void")?, &shape[..1]);
                format!(
                    "OpTypeImage {void} {dimensions}D 0 {is_arrayed} {has_samples} 0 Unknown {}",
                    access(name)
                )
            }
            _ if let Some((element, lanes)) = name.split_once('x') => {
                format!("OpTypeVector {} {lanes}", self.ty(element)?)
            }
            _ if let Some(bits) = name.strip_prefix('i') => format!("OpTypeInt {bits} 0"),
            _ if let Some(bits) = name.strip_prefix('f') => format!("OpTypeFloat {bits}"),
            "pipe_ro" | "pipe_wo" => format!("OpTypePipe {}", access(name)),
            "void" => "OpTypeVoid".into(),
            "bool" => "OpTypeBool".into(),
            "sampler" => "OpTypeSampler".into(),
            "event" => "OpTypeEvent".into(),
            "clk_event" => "OpTypeDeviceEvent".into(),
            "queue" => "OpTypeQueue".into(),
            "reserve_id" => "OpTypeReserveId".into(),
            _ => bail!("there is no type {name}"),
        };
        Ok(self.declare(name, &definition))
    }

    fn variable(&mut self, ty: &str, function: &mut Function) -> Result<String> {
        let (id, pointer) = (self.new_id(), self.ty(&format!("private*{ty}"))?);
        function.variables.push(format!("{id} = OpVariable {pointer} Function"));
        Ok(id)
    }

    /// A value comes from a volatile load, so that no driver can fold its user away.
    fn operand(&mut self, word: &str, function: &mut Function) -> Result<String> {
        let instruction = match word {
            _ if let Some(literal) = word.strip_prefix('\'') => return Ok(literal.into()),
            _ if let Some(number) = word.strip_prefix('=') => return self.constant(number),
            _ if let Some(image) = word.strip_prefix("sampled:") => {
                let (image, sampler) = (self.operand(image, function)?, self.operand("sampler", function)?);
                format!("OpSampledImage {} {image} {sampler}", self.ty(word)?)
            }
            _ => format!("OpLoad {} {} Volatile", self.ty(word)?, self.variable(word, function)?),
        };
        let id = self.new_id();
        function.code.push(format!("{id} = {instruction}"));
        Ok(id)
    }

    fn add(&mut self, Form { opcode, words, .. }: &Form) -> Result<()> {
        let mut function = self.functions.remove(opcode).unwrap_or_default();
        let operands: Result<Vec<_>> =
            words[1..].iter().map(|word| self.operand(word, &mut function)).collect();
        let (result, operands, id) = (&words[0], operands?.join(" "), self.new_id());
        if result == "void" {
            function.code.push(format!("Op{opcode} {operands}"));
        } else {
            let instruction = format!("{id} = Op{opcode} {} {operands}", self.ty(result)?);
            if *opcode == "Variable" { &mut function.variables } else { &mut function.code }
                .push(instruction);
            // SPIR-V stores no image.
            if !result.contains("image") {
                let variable = self.variable(result, &mut function)?;
                function.code.push(format!("OpStore {variable} {id} Volatile"));
            }
        }
        self.functions.insert(opcode, function);
        Ok(())
    }
}
