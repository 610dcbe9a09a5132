//! Isometric, staggered and oblique maps.

use super::*;
use downhill::Pos;

fn chunk((x, y): (i32, i32)) -> String {
    format!("<layer><data encoding='csv'><chunk x='{x}' y='{y}' width='2' height='2'>1,1,1,1</chunk></data></layer>")
}

#[test]
fn diamonds_keep_tileds_pixels_wherever_the_map_starts() {
    for first in [(0, 0), (-3, 5), (2, -7)] {
        for kind in ["isometric", "y odd", "y even", "x odd", "x even"] {
            let attributes = match kind.split_once(' ') {
                Some((axis, index)) => format!("orientation='staggered' staggeraxis='{axis}' staggerindex='{index}'"),
                None => "orientation='isometric'".into(),
            };
            let map =
                import(&tmx_with(&format!("{attributes} infinite='1' tilewidth='64' height='5'"), &chunk(first))).map;
            for cell in map.nodes() {
                let (column, row) = cell.cell().map(|(column, row)| (column + first.0, row + first.1)).unwrap();
                let shift = |line: i32| i32::from((line % 2 != 0) == kind.ends_with("odd"));
                let (x, y) = match &kind[..1] {
                    "i" => (32 * (5 + column - row), 16 * (column + row + 1)),
                    "y" => (32 * (2 * column + 1 + shift(row)), 16 * (row + 1)),
                    _ => (32 * (column + 1), 16 * (2 * row + 1 + shift(column))),
                };
                assert_eq!(cell.pos(), Pos::new(x.into(), y.into(), 0.0), "{kind} from {first:?}");
            }
        }
    }
}

#[test]
fn isometric_shapes_lie_on_the_ground_and_pictures_stand_on_one_cell() {
    let set = "<tileset firstgid='1' tilewidth='64' tileheight='128'><grid orientation='isometric' width='64' height='32'/>\
        <tile id='1'><objectgroup><object x='-64' y='-64' width='96' height='96'/></objectgroup></tile>\
        <tile id='2'><objectgroup><object><polyline points='32,0 32,32'/></object></objectgroup></tile></tileset>";
    let board = |tiles: &str, things: &[String]| {
        let layer = format!("<layer width='3' height='2'><data encoding='csv'>{tiles}</data></layer>");
        let body = format!("{set}{layer}{}", objects("Collision", things));
        import(&tmx_with("orientation='isometric' tilewidth='64' width='3' height='2'", &body)).map
    };
    assert_eq!(walls(&board("1,1,1,1,1,1", &["<object x='32' width='64' height='32'/>".into()])), ".##...");
    assert_eq!(walls(&board("1,1,1,1,1,1", &["<object gid='1' x='96' y='64'/>".into()])), ".....#");
    assert_eq!(walls(&board("1,1,1,1,1,2", &[])), ".....#");
    assert_eq!(entries(&board("3,1,1,1,1,1", &[]), "from"), [r#"(from: "0,0", to: "1,0", wall: true)"#]);
}

#[test]
fn an_oblique_map_is_taken_without_its_skew() {
    let imported = import(&tmx_with("orientation='oblique' skewx='8'", &row("Walls", "0,1,0,0")));
    assert_eq!(walls(&imported.map), ".#..");
    assert_noted(&imported, "without the skew");
}
