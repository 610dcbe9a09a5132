//! The input is a map file.

#![no_main]

use downhill::Map;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    downhill_fuzz::mutate(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let loaded = Map::from_bytes(input);
    if let Ok(text) = str::from_utf8(input) {
        // This changes no meaning, but the quick reader leaves a file that starts with it to `ron`.
        let slow = format!("#![enable(implicit_some)]\n{}", text.strip_prefix('\u{FEFF}').unwrap_or(text));
        assert_eq!(Map::from_ron(&slow).ok().as_ref(), loaded.as_ref().ok());
    }
    match loaded {
        Ok(map) => downhill_fuzz::exercise(&map),
        Err(error) => downhill_fuzz::print(&error),
    }
});
