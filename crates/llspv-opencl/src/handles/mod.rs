//! Handles: images, samplers, events, queues and pipes.
//!
//! In the IR a handle has a target type, named as LLVM 17 names it. Front ends have four other spellings:
//! `%opencl.image2d_ro_t*`, `%spirv.Image._void_1_0_0_0_0_0_0*`, `ocl_image2d_ro` in a mangled name, and
//! `image2d_t` in kernel metadata.

pub(crate) mod samplers;

use bstr::ByteSlice;
use llspv_grammar::{AccessQualifier, Dim};
use llspv_ir::{AddressSpace, Module, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Handle {
    Image(Image),
    SampledImage(Image),
    Sampler,
    Event,
    DeviceEvent,
    Queue,
    ReserveId,
    Pipe(AccessQualifier),
    PipeStorage,
}

/// The operands of `OpTypeImage`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Image {
    pub sampled_type: Type,
    pub dim: Dim,
    pub depth: u32,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub sampled: u32,
    pub format: u32,
    pub access: AccessQualifier,
}

/// The handles without parameters: each with its SPIR-V name, its OpenCL name and its mangled name.
const SIMPLE: [(Handle, &str, &str, &str); 6] = [
    (Handle::Sampler, "spirv.Sampler", "sampler", "sampler"),
    (Handle::Event, "spirv.Event", "event", "event"),
    (Handle::DeviceEvent, "spirv.DeviceEvent", "clk_event", "clkevent"),
    (Handle::Queue, "spirv.Queue", "queue", "queue"),
    (Handle::ReserveId, "spirv.ReserveId", "reserve_id", "reserveid"),
    (Handle::PipeStorage, "spirv.PipeStorage", "pipe_storage", "pipestorage"),
];

const ACCESS_SUFFIXES: [(AccessQualifier, &str); 3] = [
    (AccessQualifier::ReadOnly, "_ro"),
    (AccessQualifier::WriteOnly, "_wo"),
    (AccessQualifier::ReadWrite, "_rw"),
];

impl Handle {
    pub fn ty(self, module: &Module) -> Type {
        let target = |name: &str, types: &[Type], ints: &[u32]| {
            module.types.target(module.strings.intern(name), types, ints)
        };
        match self {
            Self::Image(image) => target("spirv.Image", &[image.sampled_type], &image.literals()),
            Self::SampledImage(image) => {
                target("spirv.SampledImage", &[image.sampled_type], &image.literals())
            }
            Self::Pipe(access) => target("spirv.Pipe", &[], &[access as u32]),
            _ => target(self.simple().1, &[], &[]),
        }
    }

    /// The handle that a target type stands for.
    pub fn of(module: &Module, ty: Type) -> Option<Self> {
        let target = module.types.as_target(ty)?;
        let image = || Image::from_literals(*target.types.first()?, &target.ints);
        match module.strings[target.name].as_bytes() {
            b"spirv.Image" => image().map(Self::Image),
            b"spirv.SampledImage" => image().map(Self::SampledImage),
            b"spirv.Pipe" => AccessQualifier::from_word(*target.ints.first()?).map(Self::Pipe),
            name => SIMPLE.iter().find(|row| row.1.as_bytes() == name).map(|row| row.0),
        }
    }

    /// Reads `image2d_ro`, `clk_event`, `clkevent` and so on. A name that states no access is read-only.
    pub fn from_opencl_name(name: &str) -> Option<Self> {
        let stated =
            ACCESS_SUFFIXES.iter().find_map(|&(access, suffix)| Some((access, name.strip_suffix(suffix)?)));
        let (access, name) = stated.unwrap_or((AccessQualifier::ReadOnly, name));
        match name.strip_prefix("image") {
            Some(shape) => Image::from_shape(shape, access).map(Self::Image),
            None if name == "pipe" => Some(Self::Pipe(access)),
            None => SIMPLE.iter().find(|row| row.2 == name || row.3 == name).map(|row| row.0),
        }
    }

    /// The name of the type in OpenCL C, less its `_t`: `image2d_array`, `clk_event`.
    pub fn opencl_name(self) -> Option<String> {
        match self {
            Self::Image(image) => image.opencl_name(),
            Self::Pipe(_) => Some("pipe".into()),
            Self::SampledImage(_) | Self::PipeStorage => None,
            _ => Some(self.simple().2.into()),
        }
    }

    /// The name of the struct that typed pointers point to: `opencl.image2d_ro_t`.
    pub fn struct_name(self) -> Option<String> {
        Some(format!("opencl.{}{}_t", self.opencl_name()?, self.access_suffix()))
    }

    /// The name in a mangled name: `ocl_image2d_ro`, `ocl_clkevent`.
    pub fn mangled_name(self) -> Option<String> {
        let name = self.opencl_name()?;
        Some(match self {
            Self::Image(_) => format!("ocl_{name}{}", self.access_suffix()),
            _ => format!("ocl_{}", name.replace('_', "")),
        })
    }

    /// Where the pointer that stands for this handle points.
    pub fn space(self) -> AddressSpace {
        match self {
            Self::Sampler => AddressSpace::CONSTANT,
            Self::Event | Self::DeviceEvent | Self::Queue | Self::ReserveId => AddressSpace::PRIVATE,
            _ => AddressSpace::GLOBAL,
        }
    }

    pub fn access(self) -> Option<AccessQualifier> {
        match self {
            Self::Image(image) => Some(image.access),
            Self::Pipe(access) => Some(access),
            _ => None,
        }
    }

    /// An image or a pipe with another access; any other handle as it is.
    pub fn with_access(self, access: AccessQualifier) -> Self {
        match self {
            Self::Image(image) => Self::Image(Image { access, ..image }),
            Self::Pipe(_) => Self::Pipe(access),
            _ => self,
        }
    }

    pub(crate) fn access_suffix(self) -> &'static str {
        ACCESS_SUFFIXES.iter().find(|row| Some(row.0) == self.access()).map_or("", |row| row.1)
    }

    fn simple(self) -> &'static (Handle, &'static str, &'static str, &'static str) {
        SIMPLE.iter().find(|row| row.0 == self).expect("a handle without parameters")
    }
}

impl Image {
    fn literals(self) -> [u32; 7] {
        let Self { dim, depth, is_arrayed, is_multisampled, sampled, format, access, .. } = self;
        [dim as u32, depth, is_arrayed.into(), is_multisampled.into(), sampled, format, access as u32]
    }

    fn from_literals(sampled_type: Type, literals: &[u32]) -> Option<Self> {
        let (&[dim, depth, arrayed, multisampled, sampled, format], access) = literals.split_first_chunk()?;
        Some(Self {
            sampled_type,
            dim: Dim::from_word(dim)?,
            depth,
            is_arrayed: arrayed != 0,
            is_multisampled: multisampled != 0,
            sampled,
            format,
            access: AccessQualifier::from_word(access.first().copied().unwrap_or(0))?,
        })
    }

    /// Reads `2d_array_depth`, or SPIR's `2darraydepth`.
    fn from_shape(shape: &str, access: AccessQualifier) -> Option<Self> {
        let mut rest = shape;
        let mut has =
            |word: &str| rest.trim_start_matches('_').strip_prefix(word).map(|after| rest = after).is_some();
        let dim = [("1d", Dim::Dim1D), ("2d", Dim::Dim2D), ("3d", Dim::Dim3D)]
            .into_iter()
            .find(|row| has(row.0))?
            .1;
        let dim = if has("buffer") { Dim::Buffer } else { dim };
        let (is_arrayed, is_multisampled, depth) = (has("array"), has("msaa"), has("depth").into());
        let sampled_type = Type::VOID;
        rest.is_empty().then_some(Self {
            sampled_type,
            dim,
            depth,
            is_arrayed,
            is_multisampled,
            sampled: 0,
            format: 0,
            access,
        })
    }

    fn opencl_name(self) -> Option<String> {
        let dim = match self.dim {
            Dim::Dim1D => "1d",
            Dim::Buffer => "1d_buffer",
            Dim::Dim2D => "2d",
            Dim::Dim3D => "3d",
            _ => return None,
        };
        let parts =
            [(self.is_arrayed, "_array"), (self.is_multisampled, "_msaa"), (self.is_depth(), "_depth")];
        Some(
            ["image", dim].into_iter().chain(parts.iter().filter(|part| part.0).map(|part| part.1)).collect(),
        )
    }

    pub fn is_depth(self) -> bool {
        self.depth == 1
    }

    /// How many of width, height and depth it has.
    pub fn dimensions(self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D => 3,
            _ => 2,
        }
    }

    /// How many numbers its size has: its dimensions, and then any count of layers.
    pub fn extents(self) -> u32 {
        self.dimensions() + u32::from(self.is_arrayed)
    }
}

#[test]
fn every_spelling_of_a_handle_agrees() {
    let module = Module::default();
    for (name, old, mangled) in [
        ("image2d_array_msaa_depth_wo", "image2darraymsaadepth_wo", "ocl_image2d_array_msaa_depth_wo"),
        ("image1d_buffer_ro", "image1dbuffer", "ocl_image1d_buffer_ro"),
        ("clk_event", "clkevent", "ocl_clkevent"),
        ("pipe_ro", "pipe", "ocl_pipe"),
    ] {
        let handle = Handle::from_opencl_name(name).unwrap();
        assert_eq!(Handle::from_opencl_name(old), Some(handle));
        assert_eq!(Handle::of(&module, handle.ty(&module)), Some(handle));
        assert_eq!(handle.struct_name().unwrap(), format!("opencl.{name}_t"));
        assert_eq!(handle.mangled_name().unwrap(), mangled);
    }
    assert_eq!(Handle::from_opencl_name("image2d_of_mine"), None);
}
