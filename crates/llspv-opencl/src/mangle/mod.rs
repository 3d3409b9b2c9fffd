//! Itanium name mangling, as OpenCL's front ends do it.
//!
//! A builtin's name says what its LLVM types do not: signedness, pointees and the kind of a handle. That is
//! all that is kept of a name, so a parameter is a small flat value and no tree is built.

mod param;
mod read;
mod write;

pub use param::{Base, Demangled, Param, Params, Qualifiers};
pub use read::{demangle, plain_name};
pub use write::{Dialect, mangle};

/// Whether OpenCL C's compilers mangle the name of this builtin.
pub(crate) fn is_mangled(name: &str) -> bool {
    name != "printf" && (!name.starts_with("__") || name.starts_with("__builtin_spirv_"))
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;

    use super::*;

    fn read(name: &str) -> String {
        let demangled = demangle(name.as_bytes()).unwrap();
        assert!(demangled.is_complete, "{name}");
        demangled.to_string()
    }

    #[test]
    fn clangs_names_come_back_as_they_were() {
        for name in [
            "_Z12get_work_dimv",
            "_Z3fooPU3AS1KfS0_",
            "_Z6remquoDv2_fS_PU3AS3Dv2_i",
            "_Z29async_work_group_strided_copyPU3AS1Dv2_hPU3AS3KS_jj9ocl_event",
            "_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_fS1_S1_",
            "_Z14enqueue_marker9ocl_queuejPU3AS4K12ocl_clkeventPU3AS4S0_",
            "_Z39atomic_compare_exchange_strong_explicitPU3AS4VU7_AtomiciPU3AS4ii12memory_orderS4_12memory_scope",
            "_Z18__spirv_ocl_printfPU3AS2Kcz",
        ] {
            let demangled = demangle(name.as_bytes()).unwrap();
            let plain = demangled.name.to_str().unwrap();
            assert_eq!(mangle(plain, &demangled.params, Dialect::Clang).as_bstr(), name);
        }
    }

    #[test]
    fn spir_puts_qualifiers_first_and_repeats_handles() {
        for name in [
            "_Z9get_fencePKU3AS4v",
            "_Z14enqueue_kernel9ocl_queuei9ndrange_tjPK12ocl_clkeventP12ocl_clkeventU13block_pointerFvvE",
            "_Z14enqueue_kernel9ocl_queuei9ndrange_tU13block_pointerFvPU3AS3vzEjz",
        ] {
            let demangled = demangle(name.as_bytes()).unwrap();
            let plain = demangled.name.to_str().unwrap();
            assert_eq!(mangle(plain, &demangled.params, Dialect::Spir).as_bstr(), name);
        }
    }

    #[test]
    fn reads_what_cpp_front_ends_write() {
        assert_eq!(
            read("_Z21__spirv_AtomicFAddEXTPU3AS1fN5__spv5Scope4FlagENS1_19MemorySemanticsMask4FlagEf"),
            "__spirv_AtomicFAddEXT(float*, Flag, Flag, float)"
        );
        let image_read = "_Z17__spirv_ImageReadIDv4_j14ocl_image3d_roDv4_iET_T0_T1_";
        assert_eq!(read(image_read), "__spirv_ImageRead(ocl_image3d_ro, int4)");
        assert_eq!(demangle(image_read.as_bytes()).unwrap().result.unwrap().to_string(), "uint4");
        assert_eq!(read("_ZNK4sycl3_V13vecIfLi4EE4loadERKDF16_PPi"), "load(half*, …)");
        assert_eq!(read("_Z1fPfS0_"), "f(float*, float*)");
        assert_eq!(read("_Z1fPfS_"), "f(float*, float*)");
        assert_eq!(read("_Z3absj.12"), "abs(uint)");
    }

    #[test]
    fn damaged_names_are_no_trouble() {
        assert_eq!(demangle(b"_Z99999999999999999999999a"), None);
        assert_eq!(demangle(b"_Z5ab"), None);
        for tail in ["P".repeat(100_000), "1aI".repeat(100_000), "S9_".into(), "Dv0_f".into(), "T_".into()] {
            assert!(!demangle(format!("_Z1fi{tail}").as_bytes()).unwrap().is_complete);
        }
    }
}
