//! The `kernel_arg_*` lists, from which a driver answers `clGetKernelArgInfo`.

use bstr::{BStr, ByteSlice};
use llspv_grammar::{AccessQualifier, Decoration, FunctionParameterAttribute};
use llspv_ir::{Attachment, Decorated, FuncId, Inst, Md, Metadata, Module, Result, Symbol, Type, ValueFlags};
use rustc_hash::FxHashMap;

use super::nodes::words_node;
use crate::handles::Handle;
use crate::mangle::{Base, Param};
use crate::options::{RecogniseOptions, SpellOptions};

const ACCESSES: [(&str, AccessQualifier); 3] = [
    ("read_only", AccessQualifier::ReadOnly),
    ("write_only", AccessQualifier::WriteOnly),
    ("read_write", AccessQualifier::ReadWrite),
];

/// The lists that may travel through SPIR-V as strings: `kernel_arg_type.KERNEL.int*,float,`.
const PRESERVED: [&str; 2] = ["kernel_arg_type", "kernel_arg_type_qual"];

/// One kernel's lists.
pub(crate) struct Arguments<'m> {
    module: &'m Module,
    attachments: &'m [Attachment],
}

impl<'m> Arguments<'m> {
    pub fn of(module: &'m Module, id: FuncId) -> Self {
        Self { module, attachments: &module.functions[id].attachments }
    }

    fn item(&self, list: &str, index: usize) -> Option<Md> {
        self.module.md_item(self.module.attached(self.attachments, list)?, index)
    }

    fn text(&self, list: &str, index: usize) -> Option<&'m str> {
        self.module.md_string(self.item(list, index)?)?.to_str().ok()
    }

    fn base_type(&self, index: usize) -> Option<&'m str> {
        self.text("kernel_arg_base_type", index).or_else(|| self.text("kernel_arg_type", index))
    }

    fn has_qualifier(&self, index: usize, qualifier: &str) -> bool {
        self.text("kernel_arg_type_qual", index)
            .is_some_and(|text| text.split(' ').any(|word| word == qualifier))
    }

    pub fn handle(&self, index: usize) -> Option<Handle> {
        let name = match self.has_qualifier(index, "pipe") {
            true => "pipe",
            false => self.base_type(index)?.rsplit([' ', '.']).next()?.strip_suffix("_t")?,
        };
        let handle = Handle::from_opencl_name(name)?;
        let access = ACCESSES.iter().find(|row| Some(row.0) == self.text("kernel_arg_access_qual", index));
        Some(access.map_or(handle, |row| handle.with_access(row.1)))
    }

    /// What an argument points to, if that is a number, a vector or a struct.
    pub fn pointee(&self, index: usize) -> Option<Param<'m>> {
        let name = self.base_type(index)?.strip_suffix('*')?.trim_end();
        Some(match Param::from_type_name(name) {
            Some((number, "")) => number,
            Some((element, rest))
                if let Some(rest) = rest.strip_prefix(" __attribute__((ext_vector_type(") =>
            {
                Param::from_type_name(&format!("{element}{}", rest.strip_suffix(")))")?))
                    .map(|(vector, _)| Param { lanes: vector.lanes, ..element })?
            }
            _ => Param::new(Base::Named(name.rsplit(' ').next()?.as_bytes())),
        })
    }
}

/// Charges the strings in every kernel's lists to the module's limit on expansion. Many kernels and arguments can share
/// one long string, and each use copies it.
pub(crate) fn check_size(module: &Module) -> Result<()> {
    const BYTES_PER_PART: usize = 16;
    const READ: [&str; 5] = [
        "kernel_arg_type",
        "kernel_arg_base_type",
        "kernel_arg_type_qual",
        "kernel_arg_access_qual",
        "kernel_arg_name",
    ];
    for (id, _) in module.live_functions().filter(|(_, function)| !function.attachments.is_empty()) {
        let lists = READ.iter().filter_map(|list| module.attached(&module.functions[id].attachments, list));
        let items =
            lists.flat_map(|list| (0..module.signature(id).params.len()).map(move |index| (list, index)));
        let bytes: usize = items
            .filter_map(|(list, index)| Some(module.md_string(module.md_item(list, index)?)?.len()))
            .sum();
        module.afford_expansion(bytes / BYTES_PER_PART).map_err(|error| module.blame(id, error))?;
    }
    Ok(())
}

pub(super) fn recognise(module: &mut Module, id: FuncId, options: &RecogniseOptions) {
    let (arguments, params) = (Arguments::of(module, id), &module.signature(id).params);
    let mut decorations = Vec::new();
    let mut names = Vec::new();
    for (index, &ty) in params.iter().enumerate() {
        let is_aligned =
            arguments.item("kernel_arg_runtime_aligned", index).and_then(|item| module.md_int(item))
                == Some(1);
        if is_aligned {
            let attribute = FunctionParameterAttribute::RuntimeAlignedINTEL as u32;
            decorations.push((index as u32, Decorated::new(Decoration::FuncParamAttr, &[attribute])));
        }
        if module.types.is_pointer(ty) && arguments.has_qualifier(index, "volatile") {
            decorations.push((index as u32, Decorated::new(Decoration::Volatile, &[])));
        }
        names
            .extend(arguments.text("kernel_arg_name", index).map(|name| (Inst::new(index), name.to_owned())));
    }
    let preserved = PRESERVED.iter().filter(|_| options.preserve_kernel_arg_types).filter_map(|list| {
        let texts = (0..params.len()).map(|index| Some(format!("{},", arguments.text(list, index)?)));
        Some(module.strings.intern(format!(
            "{list}.{}.{}",
            module.function_name(id),
            texts.collect::<Option<String>>()?
        )))
    });
    let preserved: Vec<_> = preserved.collect();
    module.spirv.strings.extend(preserved);
    module.functions[id].param_decorations.extend(decorations);
    if let Some(body) = module.body_mut(id) {
        names.iter().for_each(|(param, name)| body.set_name(*param, name.as_bytes()));
    }
}

pub(super) fn spell(module: &mut Module, kernels: &[FuncId], options: &SpellOptions) {
    let preserved = preserved_lists(module);
    for &id in kernels {
        let attachments = lists(module, id, &preserved, options);
        module.functions[id].attachments.extend(attachments);
    }
}

/// The items of each list that came as a string, by its start: `kernel_arg_type.KERNEL`.
fn preserved_lists(module: &Module) -> FxHashMap<Vec<u8>, Vec<String>> {
    let read = |text: &BStr| {
        let (start, items) =
            text.starts_with(b"kernel_arg_type").then(|| text.to_str().ok()?.rsplit_once('.'))??;
        // The commas between a template's arguments separate nothing.
        let mut depth = 0_i64;
        let is_separator = |letter| {
            depth += i64::from(letter == '<') - i64::from(letter == '>');
            letter == ',' && depth == 0
        };
        Some((start.into(), items.split_terminator(is_separator).map(String::from).collect()))
    };
    module.spirv.strings.iter().filter_map(|&text| read(&module.strings[text])).collect()
}

fn lists(
    module: &Module,
    id: FuncId,
    preserved: &FxHashMap<Vec<u8>, Vec<String>>,
    options: &SpellOptions,
) -> Vec<Attachment> {
    let (function, params) = (&module.functions[id], &module.signature(id).params);
    let attributes = module.attributes(function.attributes);
    let handle = |index: usize| Handle::of(module, params[index]);
    let strings = |list: &str, item: &dyn Fn(usize) -> Symbol| {
        let key = || [list.as_bytes(), b".", module.function_name(id)].concat();
        let kept = (!preserved.is_empty()).then(|| preserved.get(&key())).flatten();
        let kept = kept.filter(|kept| kept.len() == params.len());
        let text = |index| kept.map_or_else(|| item(index), |kept| module.strings.intern(&kept[index]));
        module
            .new_md_tuple((0..params.len()).map(|index| module.metadata.push(Metadata::String(text(index)))))
    };
    let space = |index| match handle(index) {
        Some(Handle::Image(_) | Handle::Pipe(_)) => 1,
        _ => module.types.space(params[index]).map_or(0, |space| space.0),
    };
    let none = module.strings.intern("none");
    let access = |index| {
        let stated = handle(index).and_then(Handle::access);
        ACCESSES.iter().find(|row| Some(row.1) == stated).map_or(none, |row| module.strings.intern(row.0))
    };
    let type_name = |index: usize| {
        let param = attributes.param(index);
        let ty =
            param.pointee.filter(|_| param.flags.contains(ValueFlags::BY_VALUE)).unwrap_or(params[index]);
        module.strings.intern(type_name(module, ty, param.flags.contains(ValueFlags::ZERO_EXTEND)))
    };
    let decorated: rustc_hash::FxHashSet<_> =
        function.param_decorations.iter().map(|(index, it)| (*index as usize, it.kind)).collect();
    let qualifiers = |index: usize| {
        let is_restricted = attributes.param(index).flags.contains(ValueFlags::NO_ALIAS)
            || decorated.contains(&(index, Decoration::Restrict));
        let all = [
            ("restrict", is_restricted),
            ("volatile", decorated.contains(&(index, Decoration::Volatile))),
            ("pipe", matches!(handle(index), Some(Handle::Pipe(_)))),
        ];
        let words: Vec<_> = all.iter().filter(|row| row.1).map(|row| row.0).collect();
        if words.is_empty() { Symbol::EMPTY } else { module.strings.intern(words.join(" ")) }
    };
    let type_names: Vec<Symbol> = (0..params.len()).map(type_name).collect();
    let type_name = |index: usize| type_names[index];
    let mut lists = vec![
        ("kernel_arg_addr_space", words_node(module, (0..params.len()).map(space))),
        ("kernel_arg_access_qual", strings("kernel_arg_access_qual", &access)),
        ("kernel_arg_type", strings("kernel_arg_type", &type_name)),
        ("kernel_arg_type_qual", strings("kernel_arg_type_qual", &qualifiers)),
        ("kernel_arg_base_type", strings("kernel_arg_base_type", &type_name)),
    ];
    if let Some(body) = module.body(id).filter(|_| options.kernel_arg_names) {
        lists.push((
            "kernel_arg_name",
            module.new_md_tuple(body.params().map(|param| module.new_md_string(body.name(param)))),
        ));
    }
    lists.into_iter().map(|(name, node)| module.new_attachment(name, node)).collect()
}

fn type_name(module: &Module, ty: Type, is_unsigned: bool) -> String {
    let param = Param::of(module, ty, !is_unsigned);
    match Handle::of(module, ty).map(|handle| (handle, handle.opencl_name())) {
        Some((Handle::Pipe(_), _)) => "pipe".into(),
        Some((_, Some(name))) => format!("{name}_t"),
        _ if module.types.as_struct(module.types.pointee(ty).unwrap_or(ty)).is_some() => {
            format!("struct {param}")
        }
        _ => param.to_string(),
    }
}
