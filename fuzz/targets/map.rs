//! The input is a map file and those that it includes, with zero bytes between them. No real file is read.

#![no_main]

use downhill::Map;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    downhill_fuzz::mutate(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match Map::load_with("0", |path| downhill_fuzz::file(input, path)) {
        Ok(map) => downhill_fuzz::exercise(&map),
        Err(error) => downhill_fuzz::print(&error),
    }
});
