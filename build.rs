//! Takes a checksum of the library's source, by which a snapshot's cache is known to be this build's own.

use std::path::Path;

fn add(sum: &mut crc32fast::Hasher, path: &Path) -> std::io::Result<()> {
    if path.is_dir() {
        let mut paths = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().try_for_each(|path| add(sum, path))?;
    } else if path.is_file() && path.extension().is_some_and(|extension| extension == "rs") {
        // A checkout with other line endings is the same source.
        std::fs::read(path)?.split(|&byte| byte == b'\r').for_each(|part| sum.update(part));
    }
    Ok(())
}

fn main() -> std::io::Result<()> {
    let mut sum = crc32fast::Hasher::new();
    add(&mut sum, Path::new("src"))?;
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=DOWNHILL_SOURCE={}", sum.finalize());
    Ok(())
}
