//! The profile file, which is TOML. `docs/devices.md` describes it.

use bitflags::Flags;
use llspv_grammar::{
    Capabilities, Capability, Extension, Extensions, OperandKind, Profile, SubGroupSizes, Synchronisation,
};
use llspv_spirv::DebugForm;
use serde::{Deserialize, Serialize};

use crate::{Device, Error};

/// The size of the largest profile file.
pub const MAX_BYTES: usize = 1 << 20;

/// The version of the format that this release writes, and the newest that it reads.
const FORMAT: u32 = 1;

const NO_DEBUG_INFO: &str = "none";

/// What every version of the format has, so that a later one is refused as such and not for a key that it added.
#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    format: u32,
    name: String,
    spirv_version: String,
    debug_info: String,
    #[serde(default)]
    extensions: Vec<String>,
    #[serde(default)]
    extensions_if_needed: Vec<String>,
    capabilities: Vec<String>,
    #[serde(default)]
    features: Vec<String>,
    #[serde(default)]
    workarounds: Vec<String>,
    sub_group_sizes: Option<Vec<u32>>,
    atomics: ScopesAndOrders,
    fences: ScopesAndOrders,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ScopesAndOrders {
    scopes: Vec<String>,
    orders: Vec<String>,
}

pub fn read(text: &str) -> Result<Device, Error> {
    if text.len() > MAX_BYTES {
        return Err(Error(format!("a profile has at most {MAX_BYTES} bytes")));
    }
    let malformed = |error: toml::de::Error| Error(error.to_string());
    let Versioned { format } = toml::from_str(text).map_err(malformed)?;
    if !(1..=FORMAT).contains(&format) {
        return Err(Error(format!(
            "the profile has format {format}, and this llspv reads only up to {FORMAT}"
        )));
    }
    let file: File = toml::from_str(text).map_err(malformed)?;
    let in_key = |key: &str, fault: &dyn std::fmt::Display| Error(format!("in `{key}`: {fault}"));
    let extensions = |key, names: &[String]| -> Result<Extensions, Error> {
        names.iter().map(|name| Extension::from_name(name).ok_or_else(|| unknown(key, name))).collect()
    };
    let has: Capabilities =
        file.capabilities.iter().map(|name| capability(name)).collect::<Result<_, _>>()?;
    let sub_group_sizes = match &file.sub_group_sizes {
        Some(sizes) => SubGroupSizes::only(sizes).ok_or_else(|| {
            in_key("sub-group-sizes", &format_args!("a size is from 1 to {}", SubGroupSizes::MOST))
        })?,
        None => SubGroupSizes::ANY,
    };
    let profile = Profile {
        max_version: file.spirv_version.parse().map_err(|fault| in_key("spirv-version", &fault))?,
        allowed: extensions("extensions", &file.extensions)?,
        last_resort: extensions("extensions-if-needed", &file.extensions_if_needed)?,
        forbidden: has.complement(),
        features: flags("features", &file.features)?,
        workarounds: flags("workarounds", &file.workarounds)?,
        atomics: file.atomics.read("atomics")?,
        fences: file.fences.read("fences")?,
        sub_group_sizes,
        is_for_device: true,
    };
    let debug_info = match &*file.debug_info {
        NO_DEBUG_INFO => None,
        form => Some(
            form.parse()
                .map_err(|fault| in_key("debug-info", &format_args!("{fault}, or {NO_DEBUG_INFO}")))?,
        ),
    };
    Ok(Device { name: file.name, profile, debug_info })
}

pub fn write(Device { name, profile, debug_info }: &Device) -> String {
    let extensions = |set: Extensions| set.iter().map(|extension| extension.name().to_owned()).collect();
    let capabilities = Capabilities::known().filter(|&capability| !profile.forbidden.contains(capability));
    let file = File {
        format: FORMAT,
        name: name.clone(),
        spirv_version: profile.max_version.to_string(),
        debug_info: debug_info.map_or(NO_DEBUG_INFO, DebugForm::name).to_owned(),
        extensions: extensions(profile.allowed),
        extensions_if_needed: extensions(profile.last_resort),
        capabilities: capabilities.map(|capability| capability.name().to_owned()).collect(),
        features: names(profile.features),
        workarounds: names(profile.workarounds),
        sub_group_sizes: profile.sub_group_sizes.listed(),
        atomics: ScopesAndOrders::of(profile.atomics),
        fences: ScopesAndOrders::of(profile.fences),
    };
    toml::to_string_pretty(&file).expect("strings, numbers and tables are all TOML")
}

impl ScopesAndOrders {
    fn read(&self, table: &str) -> Result<Synchronisation, Error> {
        Ok(Synchronisation {
            scopes: flags(&format!("{table}.scopes"), &self.scopes)?,
            orders: flags(&format!("{table}.orders"), &self.orders)?,
        })
    }

    fn of(allowed: Synchronisation) -> Self {
        Self { scopes: names(allowed.scopes), orders: names(allowed.orders) }
    }
}

fn unknown(key: &str, name: &str) -> Error {
    Error(format!("in `{key}`: llspv does not know {name:?}"))
}

fn capability(name: &str) -> Result<Capability, Error> {
    let entry = OperandKind::Capability.enumerant_named(name);
    entry.and_then(|entry| Capability::from_word(entry.value())).ok_or_else(|| unknown("capabilities", name))
}

fn in_file(flag_name: &str) -> String {
    flag_name.to_lowercase().replace('_', "-")
}

fn names(set: impl Flags) -> Vec<String> {
    set.iter_names().map(|(name, _)| in_file(name)).collect()
}

fn flags<Set: Flags + Copy>(key: &str, listed: &[String]) -> Result<Set, Error> {
    listed.iter().try_fold(Set::empty(), |set, name| {
        match Set::FLAGS.iter().find(|flag| in_file(flag.name()) == *name) {
            Some(flag) => Ok(set.union(*flag.value())),
            None => {
                Err(Error(format!("{}; there are {}", unknown(key, name).0, names(Set::all()).join(", "))))
            }
        }
    })
}
