//! Custom properties set fields, or are kept as data.

use super::*;
use downhill::Multiplier::{self, Blocked, Times};
use serde::Deserialize;
use std::collections::BTreeMap;

fn pair(map: &str, node: &str, link: &str) -> String {
    let nodes = objects("Nodes", &[point("a", (0, 0), node), point("b", (100, 0), "")]);
    tmx(&(props(map) + &nodes + &objects("Links", &[line("0,0 100,0", link)])))
}

fn with_properties(xml: &str) -> Map {
    let holder = format!("<object id='1' name='a'><properties>{xml}</properties></object>");
    import(&tmx(&objects("Nodes", &[holder, "<object id='2' name='b' x='99'/>".into()]))).map
}

#[test]
fn every_field_can_be_set_in_any_spelling_and_type() {
    let text = pair(
        "Name=Moor; flags=k, r, w, q, done; terrains=mud=3, sea = blocked",
        "offset:float=-0.1; Height=2; junction:int=1; terrain=mud; needs=k; needsAny=r, w; unless=q; \
         blocks-until=done; tags=x,y; distance:int=8; wall:bool=true",
        "id=pipe; distance:int=4; Terrain=sea; One Way:bool=true; jump=yes; from_dir=up; toDir=LEFT; needs=; \
         needs_any=r\nw; unless=q; data:int=5",
    );
    let expected = r#"(
        name: "Moor", flags: ["k", "r", "w", "q", "done"], terrains: {"mud": 3, "sea": "blocked"},
        nodes: [
            (id: "a", pos: (0, 0, 2), offset: -0.1, junction: true, terrain: "mud", needs: "k", needs_any: ["r", "w"],
             unless: "q", blocks_until: "done", tags: ["x", "y"], data: (distance: 8, wall: true)),
            (id: "b", pos: (100, 0)),
        ],
        links: [(id: "pipe", from: "a", to: "b", distance: 4, terrain: "sea", one_way: true, jump: true, from_dir: Up,
                 to_dir: Left, needs_any: ["r", "w"], unless: "q", data: 5)],
    )"#;
    assert_eq!(import(&text).map.to_ron(), Map::from_ron(expected).unwrap().to_ron());
}

#[test]
fn a_value_that_does_not_fit_its_field_is_refused_with_its_object() {
    for (map, node, link, says) in [
        ("", "offset=high", "", r#"object "a" on layer "Nodes": property "offset" must be a number, not "high""#),
        ("", "offset:float=inf", "", "finite"),
        ("", "", "jump=maybe", "must be true or false"),
        ("", "", "from_dir=north", "one of [Up, Down, Left, Right]"),
        ("", "", "distance=-1", r#"the line at (0, 0) on layer "Links": distance cannot be negative"#),
        ("", "", "multiplier=-1", "cannot be negative"),
        ("flags=key", "needs=kye", "", r#"map.tmx:4:1: unknown flag "kye"; did you mean "key"?"#),
        ("terrains=mud", "", "", "must be like"),
    ] {
        assert_refused(&Import::new(), &pair(map, node, link), says);
    }
}

#[test]
fn other_properties_are_read_back_into_the_games_own_type() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Loot {
        gold: i32,
        #[serde(rename = "drop-rate")]
        drop_rate: f64,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Stage {
        hard: bool,
        level: String,
        tint: String,
        story: String,
        next: String,
        back: Option<String>,
        loot: Loot,
        waves: Vec<Vec<i32>>,
    }
    let map = with_properties(&format!(
        "<property name='hard' type='bool' value='true'/><property name='level' type='file' value='a\\b.tmx'/>\
         <property name='tint' type='color' value=''/><property name='story'>\"One\" &amp;\r\ntwo)</property>\
         <property name='next' type='object' value='2'/><property name='back' type='object' value='0'/>\
         <property name='loot' type='class' propertytype='Loot'>{}</property>\
         <property name='waves' type='list'><item type='list'><item type='int' value='3'/></item></property>",
        props("gold:int=-7; drop-rate:float=1234567.891")
    ));
    let expected = Stage {
        hard: true,
        level: "a\\b.tmx".into(),
        tint: String::new(),
        story: "\"One\" &\ntwo)".into(),
        next: "b".into(),
        back: None,
        loot: Loot { gold: -7, drop_rate: 1_234_567.891 },
        waves: vec![vec![3]],
    };
    assert_eq!(node(&map, "a").data().unwrap(), Some(expected));
}

#[test]
fn any_name_of_a_property_is_kept() {
    for name in ["true", "None", "Some", "inf", "NaN", "r", "b", "_", "0", "-", "a.b"] {
        let map = with_properties(&format!("<property name='{name}' type='int' value='1'/>"));
        assert!(map.to_ron().contains(&format!("{name}: 1)")), "{name}");
    }
    for name in ["two words", ":variant", "\"", "", "城"] {
        let map = with_properties(&format!("<property name='{name}' type='int' value='1'/>"));
        assert_eq!(node(&map, "a").data().unwrap(), Some(BTreeMap::from([(name.to_owned(), 1)])));
    }
}

#[test]
fn groups_and_layers_pass_on_their_fields_but_not_their_data() {
    let text = tmx(&format!(
        "<group>{}<objectgroup name='Nodes'>{}{}{}</objectgroup></group>",
        props("offset=1; needs=key; id=group"),
        props("offset=2; note=draft"),
        point("a", (0, 0), ""),
        point("b", (99, 0), "offset=3")
    ));
    assert_eq!(
        entries(&import(&text).map, "id"),
        [r#"(id: "a", pos: (0, 0), offset: 2, needs: "key")"#, r#"(id: "b", pos: (99, 0), offset: 3, needs: "key")"#]
    );
}

#[test]
fn a_multiplier_comes_from_the_option_the_map_or_beside_the_terrain() {
    fn only(import: &Import, text: &str) -> (String, Multiplier) {
        let map = import_with(import, text).map;
        assert_eq!(map.terrains().len(), 1);
        map.terrains().map(|(name, times)| (name.to_owned(), times)).next().unwrap()
    }
    let (plain, mud) = (Import::new(), |times| ("mud".to_owned(), times));
    let at_odds = |map| pair(map, "terrain=mud; multiplier=2", "terrain=mud; multiplier=5");
    assert_eq!(only(&plain.clone().terrain("mud", Blocked), &at_odds("terrains=mud=3")), mud(Blocked));
    assert_eq!(only(&plain, &at_odds("terrains=mud=3")), mud(Times(3.0)));
    assert_refused(&plain, &at_odds(""), r#"terrain "mud" has two multipliers, 2 and 5"#);
    assert_eq!(only(&plain, &pair("", "terrain=mud", "terrain=mud; multiplier=5")), mud(Times(5.0)));
    assert_eq!(only(&plain, &pair("", "", "multiplier:float=2.5")), ("x2.5".into(), Times(2.5)));

    let unset = pair("", "terrain=mud", "");
    assert_eq!(only(&plain, &unset), mud(Times(1.0)));
    assert_noted(&import(&unset), r#"a multiplier: "mud""#);
    assert_refused(&plain.clone().terrain("mdu", 3), &unset, r#"did you mean "mud"?"#);
    let class = format!("<properties><property name='terrains' type='class'>{}</property>", props("mud:float=0.5"));
    assert_eq!(only(&plain, &unset.replacen("<properties>", &class, 1)), mud(Times(0.5)));
}

#[test]
fn counts_tolls_gifts_curves_and_the_start_are_fields() {
    let text = pair(
        "start=b; no retreat:bool=true; music=dirge",
        "at_least=star=5; toll=key, coin=3, key; paid=open; gives=won; givesCounts=star",
        "curve:bool=true; toll=coin:2; tags=coast",
    );
    let expected = r#"(
        start: "b", no_retreat: true, data: (music: "dirge"),
        nodes: [
            (id: "a", pos: (0, 0), at_least: {"star": 5}, toll: {"coin": 3, "key": 2}, paid: "open", gives: "won",
             gives_counts: {"star": 1}),
            (id: "b", pos: (100, 0)),
        ],
        links: [(from: "a", to: "b", curve: true, toll: {"coin": 2}, tags: "coast")],
    )"#;
    assert_eq!(import(&text).map, Map::from_ron(expected).unwrap());
}

#[test]
fn the_start_is_named_by_the_map_marked_on_an_object_or_called_so() {
    let start = |text: &str| {
        let map = import(text).map;
        map.start().map(|start| map.node(start).unwrap().name().into_owned())
    };
    assert_eq!(start(&pair("", "", "")), None);
    assert_eq!(start(&pair("", "start:bool=true", "")).unwrap(), "a");
    assert_eq!(start(&pair("start:object=7", "", "").replace("name='b'", "id='7' name='b'")).unwrap(), "b");
    let board =
        |map, name| tmx(&(props(map) + &row("Walls", "0,0,0,1") + &objects("Things", &[point(name, (40, 9), "")])));
    assert_eq!(start(&board("", "Player Start")).unwrap(), "Player Start");
    assert_eq!(start(&board("start=chest", "chest")).unwrap(), "chest");
    assert_eq!(start(&board("start=2,0", "chest")).unwrap(), "2,0");
}

#[test]
fn a_games_own_use_of_a_fields_name_stays_data_with_a_warning() {
    let imported =
        import(&pair("start=intro.ogv", "toll:int=5; start:int=3; star:int=1; lives:int=3", "curve:float=0.3"));
    assert!(imported.map.to_ron().contains("data: (lives: 3, star: 1, start: 3, toll: 5)"));
    assert!(imported.map.to_ron().contains(r#"data: (start: "intro.ogv")"#));
    assert_eq!(imported.warnings.len(), 3, "{:?}", imported.warnings);
    assert_warned(&imported, r#"property "toll" must be counts such as"#);
}

#[test]
fn data_is_checked_against_the_games_types_at_its_object() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Kind {
        Boss,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Stage {
        kind: Option<Kind>,
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.tmx");
    std::fs::write(&path, pair("", "kind=Boss", "")).unwrap();
    let map = Map::load_checked::<Stage, ()>(&path).unwrap();
    assert!(Map::from_ron_checked::<Stage, ()>(&map.to_ron()).is_ok());
    std::fs::write(&path, pair("", "kind=Bos", "")).unwrap();
    let message = Map::load_checked::<Stage, ()>(&path).unwrap_err().to_string();
    assert!(message.contains("map.tmx:4:1: object \"a\"") && message.contains("did you mean \"Boss\""), "{message}");
}
