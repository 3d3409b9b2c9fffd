//! Describes the OpenCL devices of this machine. The ICD loader is opened here, and for no other work.

use std::ffi::{CStr, c_char};
use std::path::Path;

use cl3::device::{CL_DEVICE_TYPE_ALL, get_device_data, get_device_ids};
use cl3::error_codes::{DLOPEN_RUNTIME_LOAD_FAILED, error_text};
use cl3::platform::{get_platform_data, get_platform_ids};
use cl3::types::{cl_device_id, cl_platform_id};
use llspv::{Device, DeviceQueries};

use crate::files::{self, Content};

struct Installed {
    platform: cl_platform_id,
    device: cl_device_id,
}

impl DeviceQueries for Installed {
    fn platform_info(&self, query: u32) -> Option<Vec<u8>> {
        get_platform_data(self.platform, query).ok()
    }

    fn device_info(&self, query: u32) -> Option<Vec<u8>> {
        get_device_data(self.device, query).ok()
    }

    #[allow(unsafe_code, reason = "the driver answers with pointers to C strings")]
    fn device_strings(&self, query: u32) -> Option<Vec<String>> {
        let string = |&address: &[u8; size_of::<usize>()]| {
            let pointer = std::ptr::with_exposed_provenance::<c_char>(usize::from_ne_bytes(address));
            // SAFETY: cl_khr_spirv_queries makes each a string that lives as long as the device.
            unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned()
        };
        Some(self.device_info(query)?.as_chunks().0.iter().map(string).collect())
    }
}

/// The devices that take SPIR-V. Each of the others is a note on standard error.
fn devices() -> Result<Vec<Device>, String> {
    let platforms = get_platform_ids().map_err(|code| match code {
        DLOPEN_RUNTIME_LOAD_FAILED => {
            "error: cannot load the OpenCL ICD loader; install it, and a driver".to_owned()
        }
        _ => format!("error: cannot list the OpenCL platforms: {}", error_text(code)),
    })?;
    let mut devices = Vec::new();
    for platform in platforms {
        let ids = get_device_ids(platform, CL_DEVICE_TYPE_ALL)
            .map_err(|code| format!("error: cannot list a platform's devices: {}", error_text(code)))?;
        for device in ids {
            match Device::from_queries(&Installed { platform, device }) {
                Ok(device) => devices.push(device),
                Err(reason) => eprintln!("note: {reason}"),
            }
        }
    }
    if devices.is_empty() {
        return Err("error: no installed OpenCL device takes SPIR-V".to_owned());
    }
    Ok(devices)
}

/// Writes `device-0.toml` and so on in `folder`, or else every profile to `output`.
pub fn write_profiles(output: &Path, folder: Option<&Path>) -> Result<(), String> {
    let profiles: Vec<String> = devices()?.iter().map(Device::to_string).collect();
    let write = |path: &Path, text: String| {
        files::write(path, &text.into_bytes().into(), Content::Text)
            .map_err(|error| format!("error: cannot write {path:?}: {error}"))
    };
    match folder {
        Some(folder) => {
            std::fs::create_dir_all(folder)
                .map_err(|error| format!("error: cannot create {folder:?}: {error}"))?;
            (0..)
                .zip(profiles)
                .try_for_each(|(number, text)| write(&folder.join(format!("device-{number}.toml")), text))
        }
        None if profiles.len() > 1 && !files::is_standard(output) => Err(format!(
            "error: a profile file holds one device, and there are {}; pass --out-dir",
            profiles.len()
        )),
        None => write(output, profiles.join("\n# The next device needs a file of its own.\n\n")),
    }
}
