//! Most changes of bytes only break the syntax. These keep it, and so reach what lies behind the parsers.

const NUMBERS: &str = "0 1 2 3 -1 -2 0.5 0.1 0.999999999 7 16 100 -100 1e-9 1e-20 1e-160 1e-308 5e-324 1e6 -1e6 1e9 -1e9 \
                       1e18 2147483647 -2147483648";

/// Changes a number, repeats or drops a line, or leaves the change to libFuzzer.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let text = &data[..size];
    let at = rng.usize(..=size);
    let around = |at: usize, is_part: fn(&u8) -> bool| {
        let start = at - text[..at].iter().rev().take_while(|byte| is_part(byte)).count();
        start..at + text[at..].iter().take_while(|byte| is_part(byte)).count()
    };
    let line = around(at, |byte| !b"\n\0".contains(byte));
    let (old, new) = match (rng.u8(..10), text[at..].iter().position(u8::is_ascii_digit)) {
        (0..5, Some(digit)) => {
            let number = rng.choice(NUMBERS.split(' ').collect::<Vec<_>>()).unwrap();
            (around(at + digit, |byte| b"0123456789.-e".contains(byte)), number.as_bytes())
        }
        (5, _) => (line.start..line.start, &text[line]),
        (6, _) => (line, &[][..]),
        _ => return libfuzzer_sys::fuzzer_mutate(data, size, most),
    };
    let changed = [&text[..old.start], new, &text[old.end..]].concat();
    let size = changed.len().min(most);
    data[..size].copy_from_slice(&changed[..size]);
    size
}
