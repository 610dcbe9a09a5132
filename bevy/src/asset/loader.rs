//! The asset, and its loader.

use super::files::{self, Read};
use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use downhill::Map;
use std::path::Path;

/// A map as its file has it: RON, or with their features Tiled's or LDtk's. A [`MapHandle`](crate::MapHandle) puts it
/// in the world.
///
/// ```
/// # use {bevy::prelude::*, bevy_downhill::prelude::*};
/// fn list(maps: Res<Assets<MapAsset>>) {
///     for (_, map) in maps.iter() {
///         info!("{:?} has {} nodes", map.name(), map.node_count());
///     }
/// }
/// ```
#[derive(Asset, TypePath, Clone, Debug, Deref, DerefMut)]
pub struct MapAsset(pub Map);

pub(crate) fn plugin(app: &mut App) {
    app.init_asset::<MapAsset>().register_asset_loader(MapLoader);
}

#[derive(TypePath)]
struct MapLoader;

#[cfg(any(feature = "tiled", feature = "ldtk"))]
type Settings = super::ImportSettings;
#[cfg(not(any(feature = "tiled", feature = "ldtk")))]
type Settings = ();

#[cfg(any(feature = "tiled", feature = "ldtk"))]
fn parse(settings: &Settings, path: &Path, read: Read) -> downhill::Result<(Map, Vec<String>)> {
    settings.to_import().load_with(path, read).map(|imported| (imported.map, imported.warnings))
}

#[cfg(not(any(feature = "tiled", feature = "ldtk")))]
#[expect(clippy::trivially_copy_pass_by_ref, reason = "with an importer the settings are large")]
fn parse((): &Settings, path: &Path, read: Read) -> downhill::Result<(Map, Vec<String>)> {
    Map::load_with(path, read).map(|map| (map, Vec::new()))
}

impl AssetLoader for MapLoader {
    type Asset = MapAsset;
    type Settings = Settings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &Settings,
        context: &mut LoadContext<'_>,
    ) -> Result<MapAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let path = context.path().path().to_owned();
        #[allow(clippy::let_unit_value, reason = "with no importer there are no settings")]
        let settings = settings.to_owned();
        let job = move |read: Read| {
            let mut read = |wanted: &Path| if wanted == path { Ok(bytes.clone()) } else { read(wanted) };
            parse(&settings, &path, &mut read)
        };
        let (map, warnings) = files::run(job, context).await??;
        for warning in warnings {
            warn!("{}: {warning}", context.path());
        }
        Ok(MapAsset(map))
    }

    /// A typed load needs none of these. Plain `ron` and the editors' own are left to other loaders, such as those
    /// that draw a Tiled map.
    fn extensions(&self) -> &[&str] {
        &["map.ron"]
    }
}
