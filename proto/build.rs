//! Compiles the API with a compiler written in Rust, so that a build needs no `protoc`.

use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=reprise");
    let mut compiler = protox::Compiler::new(["."])?;
    compiler.include_source_info(true).open_files(
        ["review", "reprise", "corrections", "quality", "change_sets", "admin", "team", "work"]
            .map(|name| format!("reprise/v1/{name}.proto")),
    )?;
    std::fs::write(
        PathBuf::from(std::env::var("OUT_DIR")?).join("descriptors.bin"),
        compiler.encode_file_descriptor_set(),
    )?;
    Ok(tonic_prost_build::configure().btree_map(".").compile_fds(compiler.file_descriptor_set())?)
}
