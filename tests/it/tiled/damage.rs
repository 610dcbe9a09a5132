//! Files that are old, odd or damaged either import or are refused with their cause.

use super::*;
use downhill::Error;

fn refusal(files: &[(&str, &str)]) -> String {
    import_files(&Import::new(), files).unwrap_err().to_string()
}

#[test]
fn what_tiled_opens_is_imported() {
    let ground = row("Ground", "1,1,0,1");
    let with_set =
        |set: &str| tmx(&format!("<tileset firstgid='1' tilewidth='32' tileheight='32' {set}</tileset>{ground}"));
    for text in [
        format!("\u{FEFF}{}", tmx(&ground).replace('\n', "\r\n")),
        tmx(&ground).replace("<map version='1.10'", "<!DOCTYPE map SYSTEM 'map.dtd'><!-- old --><map"),
        tmx(&format!(
            "<editorsettings><map/></editorsettings><imagelayer><image source='gone.png'/></imagelayer>{ground}"
        )),
        tmx(&format!("<tileset firstgid='1' source=':/automap-tiles.tsx'></tileset>{ground}")),
        with_set("><image source='gone.png'/>"),
        with_set("><tile id='0'><image format='png'><data encoding='base64'>AAAA</data></image></tile>"),
        with_set("tilecount='4294967295' margin='99'><image source='a.png' width='1' height='1'/>"),
        with_set("><wangsets><wangset name='old'><wangtile tileid='0' wangid='0x1010'/></wangset></wangsets>"),
    ] {
        assert_eq!(walls(&import(&text).map), "..#.", "{text}");
    }
}

#[test]
fn damage_is_refused_with_its_line() {
    let data = |data: &str| tmx(&format!("<layer name='G' width='4' height='1'>\n{data}</layer>"));
    for (text, says) in [
        (String::new(), "1:1: this is no file of Tiled's"),
        ("{\"tiledversion\": 1}".into(), "1:1: this map has no orientation"),
        ("<tileset/>".into(), "1:1: expected a map, but this file has a tileset"),
        (tmx("<group>").replace("</map>", ""), "the file ends early, inside <group>"),
        (tmx("<group>"), "4:1: this is not valid XML"),
        (tmx_with("orientation='isometrc'", ""), r#"did you mean "isometric"?"#),
        ("{\n\"layers\": [1,]}".into(), "2:14: this is not valid JSON"),
        ("{\n\"layers\": [".into(), "this is not valid JSON: the file ends early"),
        ("{\n\"layers\": [\n7]}".into(), r#"3:1: expected an object, not "7""#),
        (tmx(&props("n:int=many")), r#""many" is no int"#),
        (tmx(""), "2:1: the map has no tile layers"),
        (tmx_with("width='-1'", ""), r#"2:1: "-1" is no valid width"#),
        (tmx_with("tilewidth='0'", &row("G", "1,1,1,1")), "2:1: tiles of 0 by 32 pixels are too small"),
        (tmx("<tileset firstgid='1' tilewidth='wide'/>"), r#"3:1: "wide" is no valid tilewidth"#),
        (tmx("<objectgroup>\n<object x='1' x='2'/></objectgroup>"), r#"4:1: duplicate attribute "x""#),
        (tmx("<objectgroup>\n<object x='left'/></objectgroup>"), r#"4:1: "left" is no valid x"#),
        (tmx("<objectgroup>\n<object x='NaN'/></objectgroup>"), "4:1: x must be a finite number"),
        (tmx("<objectgroup>\n<object rotation='1e30'/></objectgroup>"), "4:1: rotation is 1e30, past the limit"),
        (
            data("<data encoding='csv'>1,1,1</data>"),
            r#"4:1: layer "G": there should be 4 by 1 tiles here, but there are 3"#,
        ),
        (data("<data encoding='csv'>1,1,x,1</data>"), r#""x" is no tile's number"#),
        (data("<data encoding='base64'>?</data>"), "the tile data is damaged"),
        (data("<data encoding='base64' compression='zstd'>AAAA</data>"), "the tile data is damaged"),
        (data("<data encoding='base64' compression='lzma'/>"), r#"4:1: unknown compression "lzma""#),
        // This would unpack to 1 MiB.
        (
            data(
                "<data encoding='base64' compression='zstd'>KLUv/QA4AgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAMAEAA=</data>",
            ),
            "but there are more",
        ),
    ] {
        assert_refused(&Import::new(), &text, says);
    }
    let latin = Import::new().load_with("map.tmx", |_| Ok(b"<map name='\xE9'/>".into()));
    assert!(latin.unwrap_err().to_string().starts_with("map.tmx:1:12: this is not UTF-8"));
}

#[test]
fn a_fault_in_another_file_points_into_that_file() {
    let map = ("map.tmx", &tmx("<tileset firstgid='1' source='set.tsx'/>")[..]);
    assert!(refusal(&[map]).starts_with("map.tmx:3:1: cannot read set.tsx"));
    for set in ["<tileset tilewidth='1' tileheight='1'>\n<tile/></tileset>", "<tileset>\n</tile>"] {
        assert!(refusal(&[map, ("set.tsx", set)]).starts_with("set.tsx:2:1: "), "{set}");
    }
    assert!(matches!(Import::new().load("missing.tmx"), Err(Error::Io { .. })));
}

#[test]
fn a_tileset_that_is_a_folder_is_not_opened() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("map.tmx"), tmx("<tileset firstgid='1' source='.'/>")).unwrap();
    assert!(Import::new().load(folder.path().join("map.tmx")).unwrap_err().to_string().contains("is not a file"));
}

#[test]
fn files_that_name_each_other_come_to_an_end() {
    let files = [
        ("map.tmx", &tmx(&objects("Nodes", &["<object name='a' template='t.tx'/>".into()]))[..]),
        ("t.tx", "<template><tileset firstgid='1' source='s.tsx'/><object template='t.tx'/></template>"),
        (
            "s.tsx",
            "<tileset tilewidth='1' tileheight='1'><tile id='0'><objectgroup><object template='t.tx'/></objectgroup></tile></tileset>",
        ),
    ];
    assert_eq!(names(&import_files(&Import::new(), &files).unwrap().map), ["a"]);
    assert_refused(&Import::new(), &tmx("<tileset firstgid='1' source='map.tmx'/>"), "expected a tileset");
}

#[test]
fn nesting_is_limited() {
    let nested = |depth| tmx(&("<group>".repeat(depth) + &row("Ground", "1,1,1,1") + &"</group>".repeat(depth)));
    assert_eq!(walls(&import(&nested(61)).map), "....");
    for depth in [62, 100_000] {
        assert_refused(&Import::new(), &nested(depth), "limit of 64 on nesting");
    }
    for (open, close) in [(r#"{"type": "group", "layers": ["#, "]}"), (r#"{"type": "group", "properties": "#, "}")] {
        let json = format!(r#"{{"layers": [{}{}]}}"#, open.repeat(2000), format_args!("{{}}{}", close.repeat(2000)));
        assert_refused(&Import::new(), &json, "limit of 64 on nesting");
    }
}

#[test]
fn a_template_counts_towards_the_limit_on_text_at_each_use() {
    let template = format!("<template><object/></template>{}", " ".repeat(1 << 20));
    let map = tmx(&objects("Nodes", &vec!["<object template='t.tx'/>".into(); 513]));
    assert!(refusal(&[("map.tmx", &map), ("t.tx", &template)]).contains("512 MiB"));
}

#[test]
fn no_cut_or_lost_byte_of_a_sample_causes_a_panic() {
    for sample in [
        include_str!("../../../data/tiled/marsh.tmx"),
        include_str!("../../../data/tiled/cellar.tmx"),
        super::formats::JSON,
    ] {
        let outcome = |text: &str| import_files(&Import::new(), &[("map.tmx", text)]);
        for at in (0..sample.trim_end().len()).step_by(3) {
            assert!(matches!(outcome(&sample[..at]), Err(Error::File(_))), "{at}");
            assert!(
                matches!(outcome(&[&sample[..at], &sample[at + 1..]].concat()), Ok(_) | Err(Error::File(_))),
                "{at}"
            );
        }
    }
}
