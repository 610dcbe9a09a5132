//! The input is a Tiled map, a tileset and a template, with zero bytes between them. No real file is read.

#![no_main]

use downhill::TiledImport;
use std::io::ErrorKind;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    downhill_fuzz::mutate(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let files: Vec<&[u8]> = input.split(|&byte| byte == 0).collect();
    for import in [TiledImport::new(), TiledImport::new().diagonals().links("Paths")] {
        let imported = import.load_with("map.tmx", |path| {
            let index = ["tmx", "tsx", "tx"].iter().position(|&kind| path.extension() == Some(kind.as_ref()));
            index.and_then(|index| files.get(index)).map(|file| file.to_vec()).ok_or(ErrorKind::NotFound.into())
        });
        match imported {
            Ok(imported) => downhill_fuzz::exercise(&imported.map),
            Err(error) => downhill_fuzz::print(&error),
        }
    }
});
