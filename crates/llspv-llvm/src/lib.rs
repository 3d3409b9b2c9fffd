//! Internal to llspv: LLVM text and bitcode of any release.
