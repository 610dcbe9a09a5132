//! The input is a file of Tiled's or LDtk's and those that it names, with zero bytes between them. No real file is read.

#![no_main]

use downhill::Import;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    downhill_fuzz::mutate(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for import in [Import::new(), Import::new().diagonals().links("Paths")] {
        let imported = import.load_with("0", |path| downhill_fuzz::file(input, path));
        match imported {
            Ok(imported) => downhill_fuzz::exercise(&imported.map),
            Err(error) => downhill_fuzz::print(&error),
        }
    }
});
