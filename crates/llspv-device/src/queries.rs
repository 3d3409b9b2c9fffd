//! Makes a profile of a device's answers to `clGetDeviceInfo`.
//!
//! `cl_khr_spirv_queries` lists a device's extensions and capabilities outright. Without it they follow from its OpenCL
//! extensions and features, as the OpenCL SPIR-V Environment specification says.

use llspv_grammar::{
    Capabilities, Capability, Extension, Extensions, Features, Orders, Profile, Scopes, SubGroupSizes,
    Synchronisation, Version,
};
use llspv_spirv::DebugForm;

use crate::{Device, Error};

/// One OpenCL device. Each method takes the number of a query, and gives `None` if the driver does not know it.
pub trait DeviceQueries {
    /// `clGetPlatformInfo`, for the device's platform.
    fn platform_info(&self, query: u32) -> Option<Vec<u8>>;
    /// `clGetDeviceInfo`.
    fn device_info(&self, query: u32) -> Option<Vec<u8>>;
    /// `clGetDeviceInfo`, for a query whose answer is an array of pointers to strings.
    fn device_strings(&self, query: u32) -> Option<Vec<String>>;
}

const PLATFORM_NAME: u32 = 0x0902;
const IMAGE_SUPPORT: u32 = 0x1016;
const NAME: u32 = 0x102B;
const PROFILE: u32 = 0x102E;
const VERSION: u32 = 0x102F;
const EXTENSIONS: u32 = 0x1030;
const MAX_READ_WRITE_IMAGE_ARGS: u32 = 0x104C;
const MAX_GLOBAL_VARIABLE_SIZE: u32 = 0x104D;
const MAX_ON_DEVICE_QUEUES: u32 = 0x1051;
const MAX_PIPE_ARGS: u32 = 0x1055;
const IL_VERSION: u32 = 0x105B;
const MAX_NUM_SUB_GROUPS: u32 = 0x105C;
const ATOMIC_MEMORY_CAPABILITIES: u32 = 0x1063;
const ATOMIC_FENCE_CAPABILITIES: u32 = 0x1064;
const WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT: u32 = 0x1068;
const GENERIC_ADDRESS_SPACE_SUPPORT: u32 = 0x1069;
const SPIRV_EXTENDED_INSTRUCTION_SETS: u32 = 0x12B9;
const SPIRV_EXTENSIONS: u32 = 0x12BA;
const SPIRV_CAPABILITIES: u32 = 0x12BB;
const SUB_GROUP_SIZES_INTEL: u32 = 0x4108;

/// The platforms whose faults a built-in profile records, by the start of their names. A longer name comes first.
const KNOWN_PLATFORMS: [(&str, &str); 4] = [
    ("Intel(R) OpenCL Graphics", "intel-gpu"),
    ("Intel(R) OpenCL", "intel-cpu"),
    ("Portable Computing Language", "pocl"),
    ("rusticl", "rusticl"),
];

/// What an OpenCL extension grants.
const GRANTS: &[(&str, Option<Extension>, &[Capability])] = {
    use Capability::*;
    &[
        ("cl_khr_fp16", None, &[Float16]),
        ("cl_khr_fp64", None, &[Float64]),
        ("cles_khr_int64", None, &[Int64]),
        ("cl_khr_int64_base_atomics", None, &[Int64Atomics]),
        ("cl_khr_mipmap_image_writes", None, &[ImageMipmap]),
        ("cl_khr_subgroup_named_barrier", None, &[NamedBarrier]),
        ("cl_khr_subgroup_non_uniform_vote", None, &[GroupNonUniform, GroupNonUniformVote]),
        ("cl_khr_subgroup_ballot", None, &[GroupNonUniformBallot]),
        ("cl_khr_subgroup_non_uniform_arithmetic", None, &[GroupNonUniformArithmetic]),
        ("cl_khr_subgroup_shuffle", None, &[GroupNonUniformShuffle]),
        ("cl_khr_subgroup_shuffle_relative", None, &[GroupNonUniformShuffleRelative]),
        ("cl_khr_subgroup_clustered_reduce", None, &[GroupNonUniformClustered]),
        ("cl_khr_subgroup_rotate", Some(Extension::KhrSubgroupRotate), &[GroupNonUniformRotateKHR]),
        ("cl_khr_spirv_no_integer_wrap_decoration", Some(Extension::KhrNoIntegerWrapDecoration), &[]),
        ("cl_khr_spirv_linkonce_odr", Some(Extension::KhrLinkonceOdr), &[]),
        ("cl_khr_extended_bit_ops", Some(Extension::KhrBitInstructions), &[BitInstructions]),
        (
            "cl_khr_integer_dot_product",
            Some(Extension::KhrIntegerDotProduct),
            &[DotProduct, DotProductInput4x8BitPacked],
        ),
        ("cl_khr_expect_assume", Some(Extension::KhrExpectAssume), &[ExpectAssumeKHR]),
        (
            "cl_khr_work_group_uniform_arithmetic",
            Some(Extension::KhrUniformGroupInstructions),
            &[GroupUniformArithmeticKHR],
        ),
        ("cl_khr_kernel_clock", Some(Extension::KhrShaderClock), &[ShaderClockKHR]),
        (
            "cl_intel_spirv_subgroups",
            Some(Extension::IntelSubgroups),
            &[SubgroupShuffleINTEL, SubgroupBufferBlockIOINTEL, SubgroupImageBlockIOINTEL],
        ),
    ]
};

struct Answers<'a> {
    queries: &'a dyn DeviceQueries,
    /// OpenCL 2 has every feature that OpenCL 3 made optional, and no queries for them.
    is_opencl_2: bool,
    extensions: String,
}

fn text(bytes: Option<Vec<u8>>) -> String {
    String::from_utf8_lossy(&bytes.unwrap_or_default()).trim_end_matches('\0').to_owned()
}

pub fn describe(queries: &dyn DeviceQueries) -> Result<Device, Error> {
    let ask = |query| text(queries.device_info(query));
    let (platform, name) = (text(queries.platform_info(PLATFORM_NAME)), ask(NAME));
    let il_versions = ask(IL_VERSION);
    let versions =
        il_versions.split_whitespace().filter_map(|it| Version::parse(it.strip_prefix("SPIR-V_")?));
    let max_version = versions.max().ok_or_else(|| Error(format!("{name:?} takes no SPIR-V")))?;
    let answers =
        Answers { queries, is_opencl_2: ask(VERSION).starts_with("OpenCL 2."), extensions: ask(EXTENSIONS) };

    let mut profile = Profile::new(max_version, answers.spirv_extensions());
    profile.is_for_device = true;
    profile.forbidden = answers.capabilities().complement();
    profile.features = answers.features();
    (profile.atomics, profile.fences) = (answers.atomics(), answers.fences());
    profile.sub_group_sizes = answers.sub_group_sizes();
    let mut device =
        Device { name: format!("{platform}: {name}"), profile, debug_info: answers.debug_info() };
    if let Some((_, built_in)) = KNOWN_PLATFORMS.iter().find(|(start, _)| platform.starts_with(start)) {
        add_what_is_known(&mut device, &crate::built_in(built_in)?);
    }
    Ok(device)
}

/// No query tells a driver's faults, or what it takes beyond what it promises.
fn add_what_is_known(Device { profile, debug_info, .. }: &mut Device, known: &Device) {
    const UNASKED: Features = Features::INITIALIZERS
        .union(Features::IRREDUCIBLE_CONTROL_FLOW)
        .union(Features::RUN_TIME_PRINTF_FORMATS)
        .union(Features::UNALIGNED_ACCESS)
        .union(Features::ANY_KERNEL_ARGUMENT);
    profile.features |= known.profile.features & UNASKED;
    profile.workarounds = known.profile.workarounds;
    (profile.atomics, profile.fences) = (known.profile.atomics, known.profile.fences);
    for extension in known.profile.last_resort.iter() {
        profile.allowed.remove(extension);
        profile.last_resort.insert(extension);
        profile.allow_capabilities_of(extension);
    }
    *debug_info = known.debug_info;
}

impl Answers<'_> {
    /// A number of any width, a `cl_bool` or a bit field.
    fn number(&self, query: u32) -> Option<u64> {
        match *self.queries.device_info(query)? {
            [a, b, c, d] => Some(u32::from_ne_bytes([a, b, c, d]).into()),
            ref bytes => bytes.try_into().ok().map(u64::from_ne_bytes),
        }
    }

    fn has(&self, query: u32) -> bool {
        self.number(query).is_some_and(|number| number != 0)
    }

    fn has_extension(&self, name: &str) -> bool {
        self.extensions.split_whitespace().any(|listed| listed == name)
    }

    fn grants(&self) -> impl Iterator<Item = &(&str, Option<Extension>, &[Capability])> {
        GRANTS.iter().filter(|(name, ..)| self.has_extension(name))
    }

    fn has_sub_groups(&self) -> bool {
        self.has(MAX_NUM_SUB_GROUPS) || self.has_extension("cl_khr_subgroups")
    }

    fn has_work_group_functions(&self) -> bool {
        self.is_opencl_2 || self.has(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT)
    }

    fn spirv_extensions(&self) -> Extensions {
        match self.queries.device_strings(SPIRV_EXTENSIONS) {
            // Untyped pointers change every instruction, and gain nothing.
            Some(names) => names
                .iter()
                .filter_map(|name| Extension::from_name(name))
                .filter(|&it| it != Extension::KhrUntypedPointers)
                .collect(),
            None => self.grants().filter_map(|grant| grant.1).collect(),
        }
    }

    fn capabilities(&self) -> Capabilities {
        use Capability::*;
        if let Some(bytes) = self.queries.device_info(SPIRV_CAPABILITIES) {
            return bytes
                .as_chunks()
                .0
                .iter()
                .filter_map(|&word| Capability::from_word(u32::from_ne_bytes(word)))
                .collect();
        }
        let by_feature: [(bool, &[Capability]); 9] = [
            (true, &[Addresses, Float16Buffer, Int16, Int8, Kernel, Linkage, Vector16]),
            (text(self.queries.device_info(PROFILE)) == "FULL_PROFILE", &[Int64]),
            (
                self.has(IMAGE_SUPPORT),
                &[ImageBasic, LiteralSampler, Sampled1D, Image1D, SampledBuffer, ImageBuffer],
            ),
            (self.has(MAX_READ_WRITE_IMAGE_ARGS), &[ImageReadWrite]),
            (self.has(MAX_ON_DEVICE_QUEUES), &[DeviceEnqueue]),
            (self.has(MAX_PIPE_ARGS), &[Pipes]),
            (self.is_opencl_2 || self.has(GENERIC_ADDRESS_SPACE_SUPPORT), &[GenericPointer]),
            (self.has_sub_groups() || self.has_work_group_functions(), &[Groups]),
            (self.has_sub_groups() && !self.is_opencl_2, &[SubgroupDispatch]),
        ];
        let of_features = by_feature.iter().filter(|(has, _)| *has).flat_map(|(_, granted)| *granted);
        of_features.chain(self.grants().flat_map(|grant| grant.2)).copied().collect()
    }

    fn features(&self) -> Features {
        let mut features = Features::empty();
        features.set(Features::PROGRAM_SCOPE_VARIABLES, self.has(MAX_GLOBAL_VARIABLE_SIZE));
        features.set(Features::WORK_GROUP_FUNCTIONS, self.has_work_group_functions());
        features.set(Features::SUB_GROUPS, self.has_sub_groups());
        features
            .set(Features::SUB_GROUP_EXTENDED_TYPES, self.has_extension("cl_khr_subgroup_extended_types"));
        features
    }

    /// OpenCL 1.2's own atomics have the scope of the device, and every later device still has them.
    fn atomics(&self) -> Synchronisation {
        let mut atomics = self.synchronisation(
            ATOMIC_MEMORY_CAPABILITIES,
            Synchronisation { scopes: Scopes::DEVICE, orders: Orders::RELAXED },
        );
        atomics.scopes -= Scopes::WORK_ITEM;
        atomics
    }

    fn fences(&self) -> Synchronisation {
        self.synchronisation(
            ATOMIC_FENCE_CAPABILITIES,
            Synchronisation { scopes: Scopes::WORK_GROUP, orders: Orders::SEQUENTIALLY_CONSISTENT },
        )
    }

    /// `cl_device_atomic_capabilities` has three bits for orders and then four for scopes, narrowest first.
    fn synchronisation(&self, query: u32, of_opencl_1_2: Synchronisation) -> Synchronisation {
        let Some(bits) = self.number(query).or(self.is_opencl_2.then_some(u64::MAX)) else {
            return of_opencl_1_2;
        };
        let by_bit = [Scopes::WORK_ITEM, Scopes::WORK_GROUP, Scopes::DEVICE, Scopes::ALL_DEVICES];
        let mut scopes: Scopes =
            (3..).zip(by_bit).filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, scope)| scope).collect();
        scopes.set(Scopes::SUB_GROUP, self.has_sub_groups());
        Synchronisation {
            scopes: scopes | of_opencl_1_2.scopes,
            orders: Orders::from_bits_truncate(bits as u8),
        }
    }

    fn sub_group_sizes(&self) -> SubGroupSizes {
        let bytes = self.queries.device_info(SUB_GROUP_SIZES_INTEL).unwrap_or_default();
        let sizes: Vec<u32> =
            bytes.as_chunks().0.iter().map(|&size| usize::from_ne_bytes(size) as u32).collect();
        // PoCL lists every size, from zero up to that of its greatest work-group.
        SubGroupSizes::only(&sizes).unwrap_or(SubGroupSizes::ANY)
    }

    fn debug_info(&self) -> Option<DebugForm> {
        let sets = self.queries.device_strings(SPIRV_EXTENDED_INSTRUCTION_SETS).unwrap_or_default();
        let has_set = sets.iter().any(|set| set == "OpenCL.DebugInfo.100");
        (has_set || self.has_extension("cl_khr_spirv_extended_debug_info")).then_some(DebugForm::OpenCl100)
    }
}
