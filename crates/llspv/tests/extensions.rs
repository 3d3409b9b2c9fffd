//! Each extension that the manual lists is written when it is allowed, only then, and survives a round trip.

use llspv::{Environment, Extensions, SpirvFormat, ToLlvm, ToSpirv};
use llspv_grammar::{Extension, Support};

const MANUAL: &str = include_str!("../../../docs/supported.md");

/// For each extension: the body of a kernel that uses it, and what else its module needs.
const SAMPLES: &str = r#"
AMD_weak_linkage | | define weak void @replaceable() { ret void }
EXT_arithmetic_fence | %r = call float @llvm.arithmetic.fence.f32(float %f) | declare float @llvm.arithmetic.fence.f32(float)
INTEL_arithmetic_fence | %r = call float @llvm.arithmetic.fence.f32(float %f) | declare float @llvm.arithmetic.fence.f32(float)
EXT_float8 | %r = call i8 @_Z36__builtin_spirv_ConvertFP16ToE4M3EXTDh(half 1.0) | declare i8 @_Z36__builtin_spirv_ConvertFP16ToE4M3EXTDh(half)
EXT_image_raw10_raw12 | | !spirv.Extension = !{!0} ; !0 = !{!"SPV_EXT_image_raw10_raw12"}
EXT_long_vector | store <5 x i32> zeroinitializer, ptr addrspace(1) %p |
EXT_ocp_microscaling_types+INTEL_int4 | %r = call half @_Z36__builtin_spirv_ConvertE2M1ToFP16EXTi(i4 1) | declare half @_Z36__builtin_spirv_ConvertE2M1ToFP16EXTi(i4)
EXT_optnone | call void @slow() | define void @slow() noinline optnone { ret void }
INTEL_optnone | call void @slow() | define void @slow() noinline optnone { ret void }
EXT_relaxed_printf_string_address_space | call i32 (ptr addrspace(1), ...) @_Z18__spirv_ocl_printfPU3AS1cz(ptr addrspace(1) %p) | declare i32 @_Z18__spirv_ocl_printfPU3AS1cz(ptr addrspace(1), ...)
EXT_shader_atomic_float16_add+EXT_shader_atomic_float_add | atomicrmw fadd ptr addrspace(1) %p, half 1.0 monotonic |
EXT_shader_atomic_float_add | atomicrmw fadd ptr addrspace(1) %p, float %f monotonic |
EXT_shader_atomic_float_min_max | atomicrmw fmax ptr addrspace(1) %p, float %f monotonic |
INTEL_2d_block_io | call void @__spirv_Subgroup2DBlockPrefetchINTEL(i32 1, i32 32, i32 1, i32 1, ptr addrspace(1) %p, i32 %i, i32 %i, i32 %i, <2 x i32> zeroinitializer) | declare void @__spirv_Subgroup2DBlockPrefetchINTEL(i32, i32, i32, i32, ptr addrspace(1), i32, i32, i32, <2 x i32>)
INTEL_arbitrary_precision_integers | %r = trunc i32 %i to i13 |
INTEL_bfloat16_conversion | %r = call i16 @_Z32intel_convert_bfloat16_as_ushortf(float %f) | declare i16 @_Z32intel_convert_bfloat16_as_ushortf(float)
INTEL_bindless_images | %r = call target("spirv.Sampler") @__spirv_ConvertHandleToSamplerINTEL(i64 1) | declare target("spirv.Sampler") @__spirv_ConvertHandleToSamplerINTEL(i64)
INTEL_cache_controls | %q = getelementptr i32, ptr addrspace(1) %p, i32 %i, !spirv.Decorations !0 ; %r = load i32, ptr addrspace(1) %q | !0 = !{!1} ; !1 = !{i32 6442, i32 0, i32 1}
INTEL_float_controls2+INTEL_vector_compute | | define void @simd() "VCFunction" "VCFloatControl"="1233" { ret void }
INTEL_fp_fast_math_mode | %r = fadd reassoc float %f, %f |
INTEL_fp_max_error | %r = fdiv float %f, %f, !fpmath !0 | !0 = !{float 2.5}
INTEL_function_pointers | store ptr @callee, ptr addrspace(1) %p | define void @callee() { ret void }
INTEL_global_variable_decorations | | @g = addrspace(1) global i32 0, !spirv.Decorations !0 ; !0 = !{!1} ; !1 = !{i32 6147, i32 1, !"g"}
INTEL_global_variable_host_access | | @g = addrspace(1) global i32 0, !spirv.Decorations !0 ; !0 = !{!1} ; !1 = !{i32 6188, i32 1, !"g"}
INTEL_hw_thread_queries | %r = call i32 @__spirv_BuiltInSubDeviceIDINTEL() ; store i32 %r, ptr addrspace(1) %p | declare i32 @__spirv_BuiltInSubDeviceIDINTEL()
INTEL_inline_assembly | call void asm sideeffect "nop", ""() |
INTEL_int4 | %r = trunc i32 %i to i4 |
INTEL_joint_matrix+KHR_cooperative_matrix | call void @_Z38__spirv_CooperativeMatrixPrefetchINTELPU3AS1fiiiil(ptr addrspace(1) %p, i32 8, i32 8, i32 0, i32 0, i64 8) | declare void @_Z38__spirv_CooperativeMatrixPrefetchINTELPU3AS1fiiiil(ptr addrspace(1), i32, i32, i32, i32, i64)
INTEL_kernel_attributes | | define spir_kernel void @other() !max_work_group_size !0 { ret void } ; !0 = !{i32 1, i32 2, i32 3}
INTEL_long_composites | %r = load i8, ptr addrspace(1) @long | @long = addrspace(1) global [70000 x i8] c"LONG"
INTEL_masked_gather_scatter | %q = getelementptr i32, ptr addrspace(1) %p, <2 x i32> <i32 0, i32 2> ; %r = call <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)> %q, i32 4, <2 x i1> <i1 1, i1 0>, <2 x i32> zeroinitializer) | declare <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)>, i32, <2 x i1>, <2 x i32>)
INTEL_maximum_registers | | define spir_kernel void @other() !RegisterAllocMode !0 { ret void } ; !0 = !{i32 2}
INTEL_media_block_io | %r = call i32 @__spirv_SubgroupImageMediaBlockReadINTEL(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) undef, <2 x i32> zeroinitializer, i32 1, i32 8) | declare i32 @__spirv_SubgroupImageMediaBlockReadINTEL(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), <2 x i32>, i32, i32)
INTEL_memory_access_aliasing | %r = load i32, ptr addrspace(1) %p, !alias.scope !0 | !0 = !{!1} ; !1 = distinct !{!1, !2} ; !2 = distinct !{!2}
INTEL_rounded_divide_sqrt | %r = call float @llvm.experimental.constrained.fdiv.f32(float %f, float %f, metadata !"round.upward", metadata !"fpexcept.ignore") | declare float @llvm.experimental.constrained.fdiv.f32(float, float, metadata, metadata)
INTEL_runtime_aligned | | define spir_kernel void @other(ptr addrspace(1) %p) !kernel_arg_runtime_aligned !0 { ret void } ; !0 = !{i1 true}
INTEL_split_barrier | call void @_Z31intel_work_group_barrier_arrivej(i32 1) | declare void @_Z31intel_work_group_barrier_arrivej(i32)
INTEL_subgroup_buffer_prefetch | call void @__spirv_SubgroupBlockPrefetchINTEL(ptr addrspace(1) %p, i32 4) | declare void @__spirv_SubgroupBlockPrefetchINTEL(ptr addrspace(1), i32)
INTEL_subgroup_matrix_multiply_accumulate | %r = call i32 @__spirv_SubgroupMatrixMultiplyAccumulateINTEL(i32 32, i32 %i, <8 x i32> zeroinitializer, i32 %i) | declare i32 @__spirv_SubgroupMatrixMultiplyAccumulateINTEL(i32, i32, <8 x i32>, i32)
INTEL_subgroups | %r = call i32 @_Z23intel_sub_group_shuffleij(i32 %i, i32 0) | declare i32 @_Z23intel_sub_group_shuffleij(i32, i32)
INTEL_tensor_float32_conversion | %r = call float @__spirv_RoundFToTF32INTEL(float %f) | declare float @__spirv_RoundFToTF32INTEL(float)
INTEL_ternary_bitwise_function | %r = call i32 @__spirv_BitwiseFunctionINTEL(i32 %i, i32 %i, i32 %i, i32 96) | declare i32 @__spirv_BitwiseFunctionINTEL(i32, i32, i32, i32)
INTEL_unstructured_loop_controls | br label %loop ; loop: ; br label %loop, !llvm.loop !0 ; never: | !0 = distinct !{!0, !1} ; !1 = !{!"llvm.loop.unroll.disable"}
INTEL_variable_length_array | %r = alloca i32, i32 %i |
INTEL_vector_compute | | define void @simd() "VCFunction" { ret void }
KHR_abort | call void @llvm.trap() | declare void @llvm.trap()
KHR_bfloat16 | %r = fptrunc float %f to bfloat |
KHR_bit_instructions | %r = call i32 @llvm.bitreverse.i32(i32 %i) | declare i32 @llvm.bitreverse.i32(i32)
KHR_cooperative_matrix | %r = alloca target("spirv.CooperativeMatrixKHR", i32, 3, 8, 8, 2) |
KHR_expect_assume | %r = call i32 @llvm.expect.i32(i32 %i, i32 0) | declare i32 @llvm.expect.i32(i32, i32)
KHR_float_controls | | !spirv.ExecutionMode = !{!0} ; !0 = !{ptr @test, i32 4459, i32 32}
KHR_float_controls2 | %r = fcmp nnan olt float %f, %f |
KHR_fma | %r = call float @llvm.fma.f32(float %f, float %f, float %f) | declare float @llvm.fma.f32(float, float, float)
KHR_integer_dot_product | %r = call i32 @_Z20dot_4x8packed_ss_intjj(i32 %i, i32 %i) | declare i32 @_Z20dot_4x8packed_ss_intjj(i32, i32)
KHR_linkonce_odr | | define linkonce_odr void @shared() { ret void }
KHR_no_integer_wrap_decoration | %r = add nsw i32 %i, 1 |
KHR_non_semantic_info | | define void @noted() "key"="value" { ret void }
KHR_poison_freeze | %r = freeze i32 %i |
KHR_shader_clock | %r = call i64 @_Z17clock_read_devicev() | declare i64 @_Z17clock_read_devicev()
KHR_subgroup_rotate | %r = call i32 @_Z16sub_group_rotateii(i32 %i, i32 1) | declare i32 @_Z16sub_group_rotateii(i32, i32)
KHR_uniform_group_instructions | %r = call i32 @_Z21work_group_reduce_muli(i32 %i) | declare i32 @_Z21work_group_reduce_muli(i32)
KHR_untyped_pointers | store i32 %i, ptr addrspace(1) %p |
"#;

const USED_BY_WILDCARD: [&str; 12] = [
    // Leaving these out changes no result, but only a driver that has them can do what the program asks.
    "global_variable_decorations",
    "global_variable_host_access",
    "INTEL_float_controls2",
    "vector_compute",
    // Every driver takes these.
    "optnone",
    "atomic_float_add",
    "atomic_float_min_max",
    "bit_instructions",
    "expect_assume",
    "linkonce_odr",
    "no_integer_wrap",
    "non_semantic_info",
];

/// Each sample's extension, the `--spirv-ext` list for it, and its module.
fn samples() -> impl Iterator<Item = (String, String, String)> {
    SAMPLES.trim().lines().map(|line| {
        let line = line.replace(" ; ", "\n").replace("LONG", &"x".repeat(70_000));
        let [names, body, rest] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let list = names.split('+').map(|name| format!("+SPV_{name}")).collect::<Vec<_>>();
        let kernel = format!(
            "define spir_kernel void @test(ptr addrspace(1) %p, i32 %i, float %f) {{\n{body}\nret void\n}}"
        );
        (list[0][1..].to_owned(), list.join(","), format!("target triple = \"spir64\"\n{kernel}\n{rest}\n"))
    })
}

fn check(name: &str, list: &str, llvm: &str) -> Result<(), Box<dyn std::error::Error>> {
    let is_auxiliary = name == "SPV_KHR_non_semantic_info";
    let declares =
        |spirv: &[u8]| llspv::describe(spirv).map(|module| module.extensions.iter().any(|used| used == name));
    let forbidden = ToSpirv::new();
    let allowed = ToSpirv::new().preserve_aux_data(is_auxiliary).extensions(Extensions::none().with(list)?);
    let spirv = llspv::to_spirv(llvm.as_bytes(), &allowed)?;
    if !declares(&spirv)? {
        return Err(format!(
            "it is not used:\n{}",
            String::from_utf8(llspv::convert_spirv(&spirv, SpirvFormat::Assembly)?)?
        )
        .into());
    }
    match llspv::to_spirv(llvm.as_bytes(), &forbidden) {
        Ok(without) if declares(&without)? => return Err("it is used where it is not allowed".into()),
        Err(error) if !error.hint().is_some_and(|hint| hint.contains("allow the extension SPV_")) => {
            return Err(error.into());
        }
        _ => {}
    }
    // `+all` takes whatever the name does, and uses an extension that some driver refuses only where it must.
    let wildcard =
        llspv::to_spirv(llvm.as_bytes(), &allowed.clone().extensions(Extensions::none().with("+all")?))?;
    let is_optional = llspv::to_spirv(llvm.as_bytes(), &forbidden).is_ok();
    if is_optional && declares(&wildcard)? && !USED_BY_WILDCARD.iter().any(|part| name.contains(part)) {
        return Err("`+all` uses it where core instructions would do".into());
    }
    // For OpenCL C, the rounding is computed and needs no extension.
    let is_computed = name == "SPV_INTEL_rounded_divide_sqrt";
    let back = ToLlvm::new()
        .environment(if is_computed { Environment::SpirvFriendly } else { Environment::OpenCl20 })
        .llvm_version("22".parse()?)
        .preserve_aux_data(is_auxiliary);
    let again = llspv::to_spirv(&llspv::to_llvm(&spirv, &back)?, &allowed)?;
    // This one adds only numbers that an image query may give, so no instruction carries it through.
    if declares(&again)? || name == "SPV_EXT_image_raw10_raw12" {
        Ok(())
    } else {
        Err("a round trip loses it".into())
    }
}

#[test]
fn each_extension_is_used_just_when_it_is_allowed() {
    let fault = |(name, list, llvm): (String, String, String)| {
        Some(format!("{name}: {}", check(&name, &list, &llvm).err()?))
    };
    let faults: Vec<String> = samples().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_manual_and_the_samples_have_every_extension() {
    let known = |support| {
        Extension::all()
            .filter(|known| known.support() == support)
            .map(|known| known.name().to_owned())
            .collect::<Vec<_>>()
    };
    let sorted = |mut names: Vec<String>| {
        names.sort();
        names
    };
    let named_in = |text: &str| {
        sorted(text.split('`').filter(|word| word.starts_with("SPV_")).map(str::to_owned).collect())
    };
    let (_, tables) = MANUAL.split_once("## Extensions").unwrap();
    let (implemented, named) = tables.split_once("### Accepted by name").unwrap();
    assert_eq!(named_in(implemented), known(Support::Implemented));
    assert_eq!(named_in(named), known(Support::Named));
    assert_eq!(sorted(samples().map(|sample| sample.0).collect()), known(Support::Implemented));
}
