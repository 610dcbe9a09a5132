//! Pictures are sound XML that shows what it should, whatever the map.

use downhill::{Cell, Drawing, Error, Grid, Link, Map, Node, Rules, Shape};
use roxmltree::Document;

fn draw(map: &Map, rules: &Rules) -> String {
    Drawing::new(map.query(rules)).to_svg().unwrap()
}

fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .map(|node| node.text().unwrap_or_default().trim().into())
        .collect()
}

/// After a change that is meant, run the tests with `REDRAW=1` and look at the pictures.
#[test]
fn the_pictures_in_the_docs_are_current() -> Result<(), Error> {
    let (graveyard, island, mut rules) =
        (Map::load("data/graveyard.ron")?, Map::load("data/island.ron")?, Rules::new());
    for stage in ["lodge", "paupers", "bog", "yews", "owl-tree", "belfry", "angel", "chapel", "willow"] {
        rules.set_flag(format!("{stage}-cleared"));
    }
    let (walking, marching) = (graveyard.query(&rules), island.query(&rules));
    let walk = walking.route(graveyard.id("gate")?, graveyard.id("obelisk")?)?;
    let march = marching.route(island.id("harbour")?, island.id("castle")?)?;
    for (path, drawing) in [
        ("docs/images/graveyard.svg", Drawing::new(walking).route(&walk)),
        ("docs/images/island.svg", Drawing::new(marching).route(&march).range(&marching.range(march.start(), 4)?)),
    ] {
        if std::env::var_os("REDRAW").is_some() {
            drawing.save(path)?;
        }
        assert!(std::fs::read_to_string(path).unwrap().lines().eq(drawing.to_svg()?.lines()), "{path} is out of date");
    }
    Ok(())
}

#[test]
fn every_node_is_named_and_the_key_follows_the_rules() -> Result<(), Error> {
    let (map, mut rules) = (Map::load("data/graveyard.ron")?, Rules::new());
    let before = texts(&draw(&map, &rules));
    assert!(map.nodes().all(|node| before.iter().any(|text| text.starts_with(&*node.name()))));
    let has = |texts: &[String], word: &str| texts.iter().any(|text| text == word);
    for word in
        ["bog (+5)", "shrine (−3)", "hazard", "favoured", "closed gate", "one way", "jump", "uncleared", "mud ×2"]
    {
        assert!(has(&before, word), "{word}");
    }
    map.flags().unwrap().fold(&mut rules, Rules::set_flag).set_count("star", 3).set_multiplier("mud", 7)?;
    let after = texts(&draw(&map, &rules));
    assert!(
        has(&after, "open gate") && has(&after, "mud ×7") && !has(&after, "closed gate") && !has(&after, "uncleared")
    );
    Ok(())
}

#[test]
fn any_name_stays_text() -> Result<(), Error> {
    let name = "</g><a>\"'&]]>\0\u{FFFF}";
    let nodes = [Node::new(name, (0, 0)).tags([name]), Node::new("", (1, 0))];
    let link = Link::new(name, "").needs([name]).terrain(name);
    let svg = draw(&Map::builder().name(name).terrain(name, 2).nodes(nodes).link(link).build()?, &Rules::new());
    assert!(texts(&svg).iter().filter(|text| text.starts_with("</g><a>\"'&")).count() == 3, "{svg}");
    assert!(Document::parse(&svg).unwrap().descendants().all(|node| !node.has_tag_name("a")));
    Ok(())
}

#[test]
fn labels_never_overlap_or_leave_the_picture() -> Result<(), Error> {
    let mut rng = fastrand::Rng::with_seed(3);
    let nodes = (0..600).map(|n| Node::new(format!("{n:0width$}", width = rng.usize(3..16)), (rng.f64(), rng.f64())));
    let svg = draw(&Map::builder().nodes(nodes).build()?, &Rules::new());
    let document = Document::parse(&svg).unwrap();
    let number = |node: roxmltree::Node, name| node.attribute(name).unwrap().parse::<f64>().unwrap();
    let mut boxes: Vec<[f64; 4]> = Vec::new();
    for text in document.descendants().filter(|node| node.has_attribute("text-anchor")) {
        // The digits of DejaVu Sans, the widest common font.
        let (font, y) = (number(text, "font-size"), number(text, "y"));
        let width = 0.636 * font * text.text().unwrap().trim().len() as f64;
        let anchor =
            ["start", "middle", "end"].iter().position(|&anchor| text.attribute("text-anchor") == Some(anchor));
        let left = number(text, "x") - width * anchor.unwrap() as f64 / 2.0;
        let own = [left, y - 0.8 * font, left + width, y + 0.2 * font];
        assert!(own[0] >= 0.0 && own[2] <= number(document.root_element(), "width"));
        assert!(
            boxes.iter().all(|other| other[2] < own[0] || own[2] < other[0] || other[3] < own[1] || own[3] < other[1])
        );
        boxes.push(own);
    }
    assert!(boxes.len() > 400, "{}", boxes.len());
    Ok(())
}

#[test]
fn a_map_of_any_size_gives_a_picture_of_a_sensible_one() -> Result<(), Error> {
    let pair = |far: f64| {
        let links =
            [Link::new("a", "b").via([(0, 0), (0, 0)]).one_way(), Link::new("a", "b").jump(), Link::new("b", "a")];
        Map::builder().nodes([Node::new("a", (0, 0)), Node::new("b", (far, far))]).links(links)
    };
    let board = |shape, size| Grid::from_fn(shape, size, |(column, _)| Cell::open().height(column / 50));
    for map in [
        Map::builder().node(Node::new("a", (5, 5))),
        pair(0.0),
        pair(1e-300),
        pair(1e9),
        pair(1e9).grid(board(Shape::Square4, (3, 3))?),
        Map::builder().grid(board(Shape::Square4, (1, 1))?.cell_size(1e-300, 1e9)),
        Map::builder().grid(board(Shape::HexEvenColumns, (300, 300))?),
        Map::builder().grid(board(Shape::Square8, (20_000, 3))?.wrap_x()),
    ] {
        let (map, rules) = (map.build()?, Rules::new());
        let (query, last) = (map.query(&rules), map.nodes().last().unwrap().id());
        let range = query.range(last, 5)?;
        let route = range.route(query, range.iter().last().unwrap().0)?;
        let svg = Drawing::new(query).range(&range).route(&route).to_svg()?;
        let document = Document::parse(&svg).unwrap();
        let size =
            ["width", "height"].map(|side| document.root_element().attribute(side).unwrap().parse::<u32>().unwrap());
        assert!(size.iter().all(|side| (48..4400).contains(side)) && svg.len() < 200_000, "{size:?} {}", svg.len());
        assert!(!svg.contains("NaN") && !svg.contains("inf") && !svg.contains("9223372"), "{svg}");
    }
    Ok(())
}

#[test]
fn a_route_of_another_map_is_refused() -> Result<(), Error> {
    let (map, other) = (Map::load("data/lake.ron")?, Map::load("data/lake.ron")?);
    let route = other.route(other.id("camp")?, other.id("tower")?)?;
    assert_eq!(Drawing::new(map.query(&Rules::new())).route(&route).to_svg(), Err(Error::OtherMap));
    Ok(())
}

#[test]
fn floors_stairs_tolls_and_turns_are_shown() {
    let text = r#"(grid: (shape: Square4, legend: {'.': (), '<': (up: 1), '$': (toll: {"coin": 2})},
        floors: [["..$.<"], ["....."]]), nodes: [(id: "bed", cell: (0, 0, 1), at_least: {"star": 5})])"#;
    let (map, mut rules) = (Map::from_ron(text).unwrap(), Rules::new());
    let query = map.query(rules.set_count("coin", 2).set_count("star", 5)).turns(3);
    let route = query.route(map.id("0,0").unwrap(), map.id("bed").unwrap()).unwrap();
    let svg = Drawing::new(query).route(&route).to_svg().unwrap();
    for words in ["floor 1", "stairs up", "stairs down", "−2 coin", "bed (5+ star)"] {
        assert!(svg.contains(words), "no {words:?}");
    }
    // Two turns end on the way, and the key has one more.
    assert_eq!(svg.matches("href=\"#Stop\"").count(), 3);
}

#[test]
fn a_view_draws_only_its_own_part_and_floor() -> Result<(), Error> {
    let (map, rules) = (Map::load("data/mine.ron")?, Rules::new());
    let names = |view| {
        let svg = Drawing::new(map.query(&rules)).view(view).to_svg()?;
        Ok::<_, Error>(["entrance", "treasury", "vault"].map(|name| svg.contains(name)))
    };
    let mut view = downhill::View::new(&map, [800, 600]);
    assert_eq!(names(view)?, [true, true, false]);
    view.set_floor(-1);
    assert_eq!(names(view)?, [false, false, true]);
    view.set_floor(1);
    assert!(matches!(names(view), Err(Error::NoSuchFloor { .. })));
    view.set_floor(0);
    view.zoom(3.0, view.pixel(map.pos(map.id("entrance")?)?));
    assert_eq!(names(view)?, [true, false, false]);
    for wild in [f64::NAN, f64::INFINITY, 1e300, -1e300, 0.0] {
        view.zoom(wild, [wild; 2]);
        view.pan([wild; 2]);
        assert!(view.scale().is_normal() && names(view).is_ok());
    }
    Ok(())
}

/// Each cell's centre has the colour of a wall or of ground, in views of every shape of board, near and far.
#[cfg(feature = "png")]
#[test]
fn a_view_shows_each_cell_where_it_picks_it() {
    crate::plain::for_seeds(24, |rng| {
        let shape = [
            "Square4",
            "Square8, isometric: true",
            "HexOddRows",
            "HexEvenColumns",
            "StaggeredOddRows",
            "StaggeredEvenColumns",
        ];
        let rows: Vec<String> =
            (0..40).map(|_| (0..40).map(|_| if rng.bool() { '#' } else { '.' }).collect()).collect();
        let axes = ["YDown", "YUp", "XZ"][rng.usize(..3)];
        let text =
            format!("(axes: {axes}, grid: (shape: {}, first_cell: (-6, 8), rows: {rows:?}))", shape[rng.usize(..6)]);
        let map = Map::from_ron(&text).unwrap();
        let mut view = downhill::View::new(&map, [200, 160]);
        view.zoom([8.0, 20.0][rng.usize(..2)] / view.spacing(), [100.0, 80.0]);
        view.pan([rng.f64(), rng.f64()].map(|share| 200.0 * share - 100.0));
        let rgba = Drawing::new(map.query(&Rules::new())).to_rgba(view).unwrap();
        let pixels = map.nodes().map(|cell| (cell, view.pixel(cell.pos())));
        let seen: Vec<_> = pixels.filter(|(_, [x, y])| (0.0..200.0).contains(x) && (0.0..160.0).contains(y)).collect();
        assert!(seen.len() > 20);
        for (cell, pixel @ [x, y]) in seen {
            let at = 4 * (200 * y as usize + x as usize);
            assert_eq!((rgba[at + 1] < 120, rgba[at + 3]), (cell.is_wall(), 255), "{cell:?} of {text}");
            assert_eq!(map.cell_at(view.pos(pixel)), Some(cell.id()));
        }
    });
}

#[cfg(feature = "png")]
#[test]
fn a_label_shows_in_pixels() -> Result<(), Error> {
    let ink = |name: &str| {
        let map = Map::builder().node(downhill::Node::new(name, (0, 0))).build()?;
        let rgba = Drawing::new(map.query(&Rules::new())).to_rgba(downhill::View::new(&map, [300, 100]))?;
        Ok::<_, Error>(rgba.chunks(4).filter(|pixel| pixel[0] > 150 && pixel[3] > 150).count())
    };
    assert!(ink("Wolfsburg Moor")? > ink(".")? + 100 && ink("Кладбище")? > ink(".")? + 100);
    Ok(())
}

#[test]
fn a_file_holds_what_its_name_promises_or_is_not_written() -> Result<(), Error> {
    let (map, rules, folder) = (Map::load("data/lake.ron")?, Rules::new(), tempfile::tempdir().unwrap());
    let saved = |name: &str| {
        let saved = Drawing::new(map.query(&rules)).save(folder.path().join(name));
        assert_eq!(saved.is_ok(), folder.path().join(name).exists());
        std::fs::read(folder.path().join(name)).ok().map(|bytes| bytes[..4].to_vec())
    };
    let png = cfg!(feature = "png").then(|| b"\x89PNG".to_vec());
    assert_eq!([saved("map.png"), saved("MAP.Png"), saved("map.jpg")], [png.clone(), png, None]);
    assert_eq!(saved("map.png.svg"), Some(b"<svg".to_vec()));
    Ok(())
}
