//! Reads what a benchmark has saved with `--fixtures`.

use serde::de::DeserializeOwned;

pub fn read<T: DeserializeOwned>(gzipped: &[u8]) -> Vec<T> {
    let json = std::io::read_to_string(flate2::read::GzDecoder::new(gzipped)).expect("gzipped text");
    serde_json::from_str(&json).expect("a list of fixtures")
}
