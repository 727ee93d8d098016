//! Compiles the API with a compiler written in Rust, so that a build needs no `protoc`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=reprise");
    let descriptors = protox::compile(["reprise/v1/reprise.proto"], ["."])?;
    Ok(tonic_prost_build::configure().btree_map(".").compile_fds(descriptors)?)
}
