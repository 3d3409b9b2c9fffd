//! What llspv's tests share: outside tools, and running kernels on OpenCL drivers.
//!
//! `scripts/install-tools` puts the tools where [`tools`] looks for them. A test whose tool is missing
//! shows as ignored, unless `LLSPV_REQUIRE_TOOLS` is set, as it is in CI: then it fails.

pub mod device;
pub mod seeds;
pub mod tools;
pub mod validator;
