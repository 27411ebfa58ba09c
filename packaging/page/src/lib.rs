//! The game is sent packed with xz, which leaves two thirds of what gzip would. No browser unpacks that by itself.

use std::io::Read;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut bytes = Vec::new();
    lzma_rust2::XzReader::new(packed, false).read_to_end(&mut bytes)?;
    Ok(bytes)
}
