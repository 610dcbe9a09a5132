//! The input is a map file.

#![no_main]

use downhill::Map;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    downhill_fuzz::mutate(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match Map::from_bytes(input) {
        Ok(map) => downhill_fuzz::exercise(&map),
        Err(error) => downhill_fuzz::print(&error),
    }
});
