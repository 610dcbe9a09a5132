//! Lets the library, which asks for each file by a blocking call, read from Bevy's asynchronous asset sources.

use bevy::asset::{AssetPath, LoadContext};
use bevy::platform::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// The closure that a job asks for its files.
pub(super) type Read<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

pub(super) trait Source {
    async fn read(&mut self, path: &Path) -> io::Result<Vec<u8>>;
}

/// Reads from the map's own asset source, and has Bevy reload the map when the file changes.
impl Source for LoadContext<'_> {
    async fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let path = AssetPath::from(path.to_owned()).with_source(self.path().source().clone_owned());
        if path.is_unapproved() && !self.path().is_unapproved() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it lies outside the folder of assets"));
        }
        self.read_asset_bytes(path).await.map_err(io::Error::other)
    }
}

/// Runs a job that reads files.
pub(super) async fn run<T: Send + 'static>(
    job: impl Fn(Read) -> T + Send + 'static,
    source: &mut impl Source,
) -> io::Result<T> {
    if cfg!(target_family = "wasm") { Ok(by_retrying(job, source).await) } else { on_a_thread(job, source).await }
}

/// Blocking a thread of the task pool could keep the very read that it waits for from running.
async fn on_a_thread<T: Send + 'static>(
    job: impl Fn(Read) -> T + Send + 'static,
    source: &mut impl Source,
) -> io::Result<T> {
    let (ask, asked) = async_channel::bounded::<PathBuf>(1);
    let (answer, answered) = async_channel::bounded(1);
    let worker = std::thread::Builder::new().name("map loader".into()).spawn(move || {
        job(&mut |path| {
            ask.send_blocking(path.into()).map_err(io::Error::other)?;
            answered.recv_blocking().map_err(io::Error::other)?
        })
    })?;
    // The channels close when the job ends.
    while let Ok(path) = asked.recv().await {
        answer.send(source.read(&path).await).await.ok();
    }
    worker.join().map_err(|_| io::Error::other("loading the map panicked"))
}

/// Without threads, the job is run again each time that it has asked for files which were not yet at hand.
async fn by_retrying<T>(job: impl Fn(Read) -> T, source: &mut impl Source) -> T {
    let mut files = HashMap::<PathBuf, io::Result<Vec<u8>>>::new();
    loop {
        let mut missing = Vec::new();
        let result = job(&mut |path| match files.get(path) {
            Some(Ok(bytes)) => Ok(bytes.clone()),
            Some(Err(error)) => Err(io::Error::new(error.kind(), error.to_string())),
            None => {
                missing.push(path.to_owned());
                Err(ErrorKind::WouldBlock.into())
            }
        });
        if missing.is_empty() {
            return result;
        }
        for path in missing {
            let file = source.read(&path).await;
            files.insert(path, file);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy::tasks::block_on;
    use downhill::Map;

    struct Folder;

    impl Source for Folder {
        async fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
            bevy::tasks::futures_lite::future::yield_now().await;
            let text = match path.to_str() {
                Some("world.ron") => r#"(includes: [(file: "moor.ron", prefix: "moor/")])"#,
                Some("moor.ron") => r#"(nodes: [(id: "cairn", pos: (0, 0))])"#,
                Some("lost.ron") => r#"(includes: [(file: "atlantis.ron")])"#,
                _ => return Err(io::Error::other("it sank")),
            };
            Ok(text.into())
        }
    }

    #[test]
    fn retrying_gives_what_a_thread_does() {
        for (file, loads) in [("world.ron", true), ("lost.ron", false)] {
            let job = move |read: Read| Map::load_with(file, read);
            let retried = block_on(by_retrying(job, &mut Folder));
            assert_eq!(retried.is_ok(), loads);
            assert_eq!(retried, block_on(on_a_thread(job, &mut Folder)).unwrap());
        }
    }
}
