//! An app with files in memory, a watcher for them, and frames of a tenth of a second.

use bevy::asset::io::memory::{Dir as Folder, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_downhill::prelude::*;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

pub const LANE: &str = r#"Map(
    start: "gate",
    nodes: [(id: "gate", pos: (0, 0)), (id: "well", pos: (4, 0)), (id: "crypt", pos: (4, 3, 1))],
    links: [(from: "gate", to: "well"), (from: "well", to: "crypt", needs: "key")],
)"#;

#[derive(Resource, Default)]
pub struct Heard {
    pub events: Vec<AgentEvent>,
    pub failures: Vec<OrderFailed>,
    pub loads: Vec<MapLoaded>,
}

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    app: App,
    folder: Folder,
    watcher: async_channel::Sender<AssetSourceEvent>,
}

struct Watcher;

impl AssetWatcher for Watcher {}

impl Game {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    /// `more` adds plugins that come before ours.
    pub fn with(more: impl FnOnce(&mut App)) -> Self {
        let (folder, (hand_over, watcher)) = (Folder::default(), mpsc::channel());
        let reader = MemoryAssetReader { root: folder.clone() };
        let source = AssetSourceBuilder::new(move || Box::new(reader.clone()))
            .with_watcher(move |sender| hand_over.send(sender).ok().map(|()| Box::new(Watcher) as _));
        let assets = AssetPlugin { watch_for_changes_override: Some(true), ..default() };
        let mut app = App::new();
        more(app.register_asset_source(AssetSourceId::Default, source).add_plugins((
            MinimalPlugins,
            assets,
            TransformPlugin,
        )));
        app.add_plugins(DownhillPlugin)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
            .init_resource::<Heard>()
            .add_observer(|it: On<AgentEvent>, mut heard: ResMut<Heard>| heard.events.push(*it))
            .add_observer(|it: On<OrderFailed>, mut heard: ResMut<Heard>| heard.failures.push(it.clone()))
            .add_observer(|it: On<MapLoaded>, mut heard: ResMut<Heard>| heard.loads.push(it.clone()));
        // No time passes in the first frame.
        app.update();
        Self { app, folder, watcher: watcher.recv().unwrap() }
    }

    pub fn write(&self, file: &str, text: &str) {
        self.folder.insert_asset_text(Path::new(file), text);
    }

    /// Writes a file, and tells the watcher.
    pub fn save(&self, file: &str, text: &str) {
        self.write(file, text);
        self.watcher.try_send(AssetSourceEvent::ModifiedAsset(file.into())).unwrap();
    }

    pub fn handle(&self, file: &str) -> MapHandle {
        MapHandle(self.world().resource::<AssetServer>().load(file.to_owned()))
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn spawn_map(&mut self, text: &str) -> Entity {
        self.spawn(LiveMap::new(Map::from_ron(text).unwrap()))
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn order(&mut self, agent: Entity, order: Order) {
        self.world_mut().commands().entity(agent).queue(order);
        self.world_mut().flush();
    }

    pub fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    /// Runs frames until something is so. The clock only keeps a failing test from hanging.
    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
            self.update();
        }
    }

    #[track_caller]
    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    #[track_caller]
    pub fn get_mut<C: Component<Mutability = bevy::ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn has<C: Component>(&self, entity: Entity) -> bool {
        self.world().entity(entity).contains::<C>()
    }

    pub fn heard(&self) -> &Heard {
        self.world().resource()
    }

    pub fn errors(&self) -> Vec<downhill::Error> {
        self.heard().failures.iter().map(|failure| failure.error.clone()).collect()
    }

    #[track_caller]
    pub fn id(&self, map: Entity, name: &str) -> NodeId {
        self.get::<LiveMap>(map).id(name).unwrap()
    }

    /// The name of an agent's node.
    #[track_caller]
    pub fn node(&self, agent: Entity) -> String {
        let map = self.get::<LiveMap>(self.get::<OnMap>(agent).0);
        map.node(self.get::<AgentState>(agent).node).unwrap().name().into()
    }

    pub fn arrivals(&self, agent: Entity) -> usize {
        let is_arrival = |it: &&AgentEvent| it.entity == agent && matches!(it.kind, WalkerEvent::Arrived(_));
        self.heard().events.iter().filter(is_arrival).count()
    }

    #[track_caller]
    pub fn assert_at(&self, entity: Entity, expected: impl Into<Vec3>) {
        let (found, expected) = (self.get::<GlobalTransform>(entity).translation(), expected.into());
        assert!(found.abs_diff_eq(expected, 1e-3), "it is at {found}, not {expected}");
    }
}
