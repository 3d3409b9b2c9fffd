//! The checked-in header is the one that the source gives. `UPDATE_HEADER=1 cargo test` rewrites it.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate().unwrap();
    let (mut generated, header) = (Vec::new(), root.join("include/llspv.h"));
    bindings.write(&mut generated);
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&header, &generated).unwrap();
    }
    assert_eq!(fs::read_to_string(header).unwrap(), String::from_utf8(generated).unwrap());
}
